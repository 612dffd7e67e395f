// Proves the way from a hook to the gate, against a real `tori wrap` that keeps its files in the bench's folder.
// The calls are only described to the gate. Nothing runs them.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { packageFile } from '../package-root.ts';
import type { Event } from '../session/events.ts';
import { relayCommand } from '../session/relay.ts';
import { relay } from '../session/relay-client.ts';
import { type Bench, type Check, fault, ok, REINSTALL } from './check.ts';
import { PATIENCE_MS, run } from './probe.ts';

const STAND_IN = 'console.log(process.argv[2]); process.stdin.resume();';
const BLOCKED = 'blocked';

/** Gives the gate's decision, `blocked`, or whatever else came of it. */
type Client = (relayFile: string, event: Event, bench: Bench) => Promise<string>;

const CLIENTS: Record<string, Client> = {
  async 'hook script'(relayFile, event, bench) {
    const command = relayCommand(relayFile, 'canary');
    const { code, stdout, said } = await run(command, bench, JSON.stringify(event));
    return code === 0 ? decisionIn(stdout) : code === 2 ? BLOCKED : `met with an error (${said})`;
  },
  'plugin client': (relayFile, event) => relay(relayFile, 'canary', event).then(decisionIn, () => BLOCKED),
};

export async function checkHookPath(bench: Bench): Promise<Check[]> {
  const [project, config, state] = ['project', 'config', 's'].map((name) => path.join(bench.folder, name)) as [
    string,
    string,
    string,
  ];
  const agent = path.join(bench.folder, 'demo-agent.cjs');
  fs.mkdirSync(project);
  fs.writeFileSync(agent, STAND_IN);
  const tori = execa(process.execPath, [packageFile('dist/tori.cjs'), 'wrap', '--auto', process.execPath, agent], {
    cwd: project,
    env: { ...bench.env, XDG_CONFIG_HOME: config, XDG_STATE_HOME: state },
    extendEnv: false,
    timeout: PATIENCE_MS,
    reject: false,
  });
  const line = await Promise.race([once(tori.stdout, 'data').then(String), tori.then(() => undefined)]);
  if (line === undefined) {
    const { stderr, shortMessage } = await tori;
    return [{ name: 'session', ...fault(`A trial session did not start: ${stderr || shortMessage}`, REINSTALL) }];
  }

  const clients = Object.entries(CLIENTS);
  const faults = new Map<string, string>();
  const trial = async (what: string, command: string, expected: string): Promise<void> => {
    for (const [name, client] of clients) {
      const call = { id: `${name} ${what}`, tool: 'shell', name: 'canary', cwd: project, command } as const;
      const got = await client(line.trimEnd(), { type: 'call', call, agentChecks: false, agentAsks: false }, bench);
      if (got !== expected && !faults.has(name)) faults.set(name, `${what} should be ${expected}, but was ${got}.`);
    }
  };
  try {
    await trial('A harmless call', 'pwd', 'allowed');
    await trial("A call that changes tori's policy", 'echo >"$XDG_CONFIG_HOME/tori/policy.yaml"', 'denied');
  } finally {
    tori.kill('SIGKILL');
    tori.stdin.end();
    await tori;
  }
  await trial('A call made after tori was killed', 'pwd', BLOCKED);

  const proved = 'A harmless call passed, a forbidden one was denied, and one was blocked once tori was killed.';
  return clients.map(([name]) => ({
    name,
    ...(faults.has(name) ? fault(faults.get(name) ?? '', REINSTALL) : ok(proved)),
  }));
}

function decisionIn(answer: string): string {
  const decision = /^\{"decision":"(allow|deny)"/.exec(answer)?.[1];
  return decision === 'allow' ? 'allowed' : decision === 'deny' ? 'denied' : 'given no decision';
}
