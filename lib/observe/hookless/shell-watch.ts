// Where there is no exec watch: a shim for every program on PATH, and the shells' start-up files.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Host } from '../../agents/adapter.ts';
import { packageFile } from '../../package-root.ts';
import { serveRelay } from '../../session/relay.ts';
import { loadPolicy } from '../../settings/policy.ts';
import { literal, shellFolder } from '../startup-files.ts';
import type { FileEvents } from './file-events.ts';
import type { Lineage, Placed } from './lineage.ts';
import { kill } from '../../processes/kill.ts';
import { anyNames, argvOf, processOf } from '../../processes/table.ts';
import { linkShims, programsOn } from './shims.ts';
import type { Start, Watch } from './start.ts';

/** A shim costs milliseconds, so a command's children meet one only where a denial or an outward action is likely. */
const WATCHED_IN_CHILDREN =
  'rm dd sudo tori gh glab curl wget ssh scp rsync npm pnpm yarn cargo twine gem docker podman kubectl helm terraform aws gcloud';
const SEPARATOR = '\x1f';
/** Stands for the call in the launch chain's helpers, which have none. */
const NO_CALL = '-';
/** How long tori's exit waits for shims that have started. */
const LINGER = { ms: 2000, step: 5 };

export async function openShellWatch(host: Host, lineage: Lineage, files: FileEvents): Promise<Watch> {
  const folder = shellFolder(host.runFolder);
  const searchPath = host.env.PATH ?? '';
  const programs = programsOn(searchPath);
  const policy = loadPolicy(host.project);
  const ruled = [...policy.commands, ...policy.tightened.commands].flatMap(({ words, decision }) =>
    decision === 'deny' ? words.slice(0, 1) : [],
  );
  linkShims(path.join(folder, 'all'), programs);
  linkShims(
    path.join(folder, 'few'),
    [...WATCHED_IN_CHILDREN.split(' '), ...ruled].filter((name) => programs.has(name)),
  );
  const write = (name: string, settings: Record<string, string>): void => {
    const head = Object.entries(settings).map(([key, value]) => `${key}=${literal(value)}\n`);
    const text = head.join('') + readFileSync(packageFile(`hooks/${name}`), 'utf8');
    writeFileSync(path.join(folder, name), text, { mode: 0o600 });
  };
  write('ask.sh', { tori_relay: packageFile('hooks/relay.sh') });
  write('config-site.sh', { tori_shell: folder, tori_sites: host.env.CONFIG_SITE ?? '' });

  const answer = async (asker: string, payload: string): Promise<string> => {
    const [count, pid, cwd = '', call, file = '', ...args] = payload.split(SEPARATOR);
    if (args.length + 1 !== Number(count)) throw new Error('an argument holds the control character 0x1f');
    // A shell's start-up file knows its command line, but not its script.
    const argv = asker === 'shell' && args.length === 0 ? argvOf(Number(pid)) : [file, ...args];
    const start = { pid: Number(pid), file: path.resolve(cwd, file), argv, cwd };
    const { refusal, role, tag } = call
      ? await lineage.judgeChild(start, call === NO_CALL ? undefined : call)
      : ((await refusalAbove(start, lineage)) ?? (await lineage.judge(start)));
    if (refusal !== undefined) return `refused ${refusal}`;
    if (role.part !== 'child') return 'chain';
    // A shell that was found late holds no marker, so each program of its line holds one.
    const marker = role.call && (tag || !call) ? files.hold(role.call, tag ? start.pid : undefined) : undefined;
    return `child ${role.call ?? NO_CALL} ${marker ?? ''}`;
  };
  const answers = new Set<Promise<string>>();
  const stopServing = await serveRelay(path.join(folder, 'relay'), (asker, payload) => {
    const answered = answer(asker, payload).finally(() => answers.delete(answered));
    answers.add(answered);
    return answered;
  });

  return {
    prefix: [],
    env: {
      PATH: `${folder}/all:${searchPath}`,
      TORI_CALL: undefined,
      // It is split at blanks, and then matched as a pattern.
      CONFIG_SITE: `${folder.replace(/\s/g, '?')}/config-site.sh`,
    },
    onStart(pid) {
      const [file = ''] = host.program;
      lineage.begin({ pid, file, argv: [...host.program, ...host.args], cwd: host.cwd });
    },
    // A shim cannot start once its link has gone, and the agent's last act may have been to start a server through one.
    async close() {
      const until = performance.now() + LINGER.ms;
      while (['all', 'few'].some((shims) => anyNames(`${folder}/${shims}/`)) && performance.now() < until)
        await setTimeout(LINGER.step);
      for (const name of ['all', 'few', 'ask.sh']) rmSync(path.join(folder, name), { force: true });
      // One that has asked takes silence for a refusal.
      while (answers.size > 0) await Promise.allSettled(answers).then(() => setTimeout(0));
      stopServing();
    },
  };
}

/**
 * A program started by its path meets no shim, and `/bin/sh -c` reads no start-up file. So the asker's ancestors are
 * judged first, from the top: a shell's whole line is then one call, if a late one.
 */
async function refusalAbove(start: Start, lineage: Lineage): Promise<Placed | undefined> {
  const ancestors: { pid: number; born: string }[] = [];
  for (let pid = processOf(start.pid)?.parent ?? 0, found; pid > 1 && (found = processOf(pid)); pid = found.parent) {
    ancestors.unshift({ pid, born: found.born });
    if (lineage.find(pid, found.born)) break;
  }
  if (!ancestors[0] || !lineage.find(ancestors[0].pid, ancestors[0].born)) return undefined;

  let above: string[] = [];
  for (const { pid, born } of ancestors) {
    const known = lineage.find(pid, born);
    const argv = argvOf(pid);
    const same = (known && !known.argv) || String(argv) === String(known?.argv ?? above);
    above = argv;
    if (same || argv.length === 0) continue;
    const [program = ''] = argv;
    const verdict = await lineage.judge({
      pid,
      file: program.includes('/') ? path.resolve(start.cwd, program) : `/bin/${program}`,
      argv,
      cwd: start.cwd,
    });
    if (verdict.refusal === undefined) continue;
    // The asker still tells the agent why, on the stderr that they share.
    kill(pid);
    return verdict;
  }
  return undefined;
}
