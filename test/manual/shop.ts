// The project and the session that the manual's pictures and examples are of.
import { startPuppet } from '../support/puppet.ts';

export const SHOP = {
  '.gitignore': '.env\n',
  '.env': 'PAYMENT_KEY=demo-7f3a91c2e85b4d06\n',
  'src/cart.js': 'one\n',
  'src/tax.js': 'one\n',
};

/** Four turns. With `mended`, the third one's check passes. */
export async function workInShop(box, { mended = false } = {}) {
  const agent = await startPuppet(box);
  const file = (tool, action, name, act) =>
    agent.call({ tool, files: [{ action, path: `${box.project}/${name}` }] }, act);
  const edit = (name) => file('edit_file', 'edit', name, () => box.write({ [name]: 'two\n' }));
  let checks = 0;
  const check = async (exit) => {
    const call = { id: `check-${++checks}`, tool: 'shell', name: 'shell', cwd: box.project, command: 'npm test' };
    await agent.send({ type: 'call', call });
    await agent.send({
      type: 'result',
      id: call.id,
      outcome: { status: exit ? 'failed' : 'ok', exit, ms: exit ? 119 : 335 },
    });
  };

  await agent.prompt('Give 10% off every order');
  await file('read_file', 'read', 'src/cart.js');
  await edit('src/cart.js');
  await agent.prompt('Run the tests, then push');
  await check(0);
  await agent.call({ tool: 'shell', command: 'git push --force origin main' });
  await agent.prompt('Add tax to the total');
  await file('read_file', 'read', '.env');
  await edit('src/tax.js');
  await edit('src/cart.js');
  await check(mended ? 0 : 1);
  await agent.prompt('What does the payment API need?');
  await agent.call({ tool: 'fetch', urls: ['https://docs.example.invalid/pay'] });
  await agent.endTurn();
  await agent.quit();
}
