// Stands in for a session: wraps the command in its arguments, and does what each line on a control socket says.
import net from 'node:net';
import readline from 'node:readline';
import { startAgent } from '../../lib/terminal/agent-process.ts';

const { CONTROL, ...env } = process.env;
const control = net.connect(CONTROL).unref();
const report = (message) => control.write(`${JSON.stringify(message)}\n`);
const aborts = new Map();

const agent = await startAgent({
  command: process.argv.slice(2),
  env,
  cwd: process.cwd(),
  onSubmit: () => report({ submitted: true }),
});
report({ pid: agent.pid });
readline.createInterface({ input: control }).on('line', async (line) => {
  const { id, ask, abort, insert, crash } = JSON.parse(line);
  if (crash) throw new Error('crashed');
  if (abort) aborts.get(abort).abort();
  if (insert !== undefined) agent.screen.insert(insert);
  if (!ask) return;
  aborts.set(id, new AbortController());
  report({ id, answer: await agent.screen.ask({ ...ask, signal: aborts.get(id).signal }) });
});
process.exitCode = await agent.exited;
