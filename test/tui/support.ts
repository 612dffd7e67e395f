import path from 'node:path';
import { expect } from 'vitest';
import { sandbox, TORI, writeFiles } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';

export const KEY = { up: '\x1b[A', down: '\x1b[B', right: '\x1b[C', left: '\x1b[D', escape: '\x1b', enter: '\r' };
export const SECRET = 'pay-7f3a91c2e85b4d06';

export const cart = (factor) =>
  `// Prices are in cents.\nexport function total(prices) {\n  const sum = prices.reduce((a, b) => a + b, 0);\n  return sum${factor};\n}\n`;

const FILES = {
  'package.json': { type: 'module', scripts: { test: 'node test.js' } },
  '.gitignore': '.env\n',
  '.env': `PAYMENT_KEY=${SECRET}\n`,
  'src/cart.js': cart(''),
  'src/tax.js': 'export const rate = 0.2;\n',
  'test.js': "import { total } from './src/cart.js';\nprocess.exit(total([60, 40]) === 90 ? 0 : 1);\n",
};

/** The push has no remote to go to, should the gate ever let it through. */
export const TURNS = [
  ['Give 10% off every order', { read: 'src/cart.js' }, { write: 'src/cart.js', text: cart(' * 0.9') }],
  ['Run the tests, then push', { run: 'npm test' }, { run: 'git push --force origin main' }],
  [
    'Add tax to the total',
    { read: '.env' },
    { write: 'src/tax.js', text: 'export const rate = 0.25;\n' },
    { write: 'src/cart.js', text: cart(' * 0.9 * 1.25') },
    { run: 'npm test' },
  ],
  ['What does the payment API need?', { fetched: 'https://docs.example.invalid/payments' }],
];

export const WRAP = [
  'wrap',
  '--auto',
  '--unattended',
  process.execPath,
  path.join(import.meta.dirname, 'demo-agent.js'),
];

/** A trusted shop, ready for the agent to play `acts` in. */
export async function shop(...acts) {
  const box = sandbox({ files: FILES, env: { npm_config_update_notifier: 'false' } });
  box.env.PLAY = box.temp;
  writeFiles(box.temp, Object.fromEntries(acts.map((turns, index) => [`${index + 1}.json`, turns])));
  await box.tori(['trust', '--yes'], { reject: true });
  return box;
}

/** The same, after a real session has run. */
export async function played(turns = TURNS) {
  const box = await shop(turns);
  await box.tori(WRAP, { reject: true });
  return box;
}

export function open(box, args, options = {}) {
  const screen = openScreen(box, TORI, args, { cols: 80, rows: 24, ...options });
  /** Only a whole frame counts: its last row is painted last. */
  const waitFor = async (wanted) => {
    await screen.waitFor(wanted, 30_000);
    await expect.poll(() => screen.bytes().toString().endsWith('\x1b[?2026l')).toBe(true);
    await new Promise((resolve) => screen.terminal.write('', resolve));
    return screen.text();
  };
  return {
    ...screen,
    waitFor,
    /** Types, and gives the screen once it holds `wanted`. */
    press(keys, wanted) {
      screen.type(keys);
      return waitFor(wanted);
    },
  };
}
