// In a session that starts unattended, the deny list and the rule on outward actions also hold inside scripts.
import path from 'node:path';
import type { Host, Launch } from '../agents/adapter.ts';
import { writeGhShim } from '../approvals/gh-shim.ts';
import { parseInvocation, repositoryOf } from '../git/invocation.ts';
import { staysInScratch } from '../git/second-layer.ts';
import { watchObstacle } from '../observe/exec/obstacle.ts';
import { openExecWatch } from '../observe/exec/watch.ts';
import { commandLine, isShell, shellLine } from '../observe/hookless/command-line.ts';
import type { Start, Verdict } from '../observe/hookless/start.ts';
import { packageFile } from '../package-root.ts';
import { isWithin } from '../paths.ts';
import { objectsToChild } from '../session/children.ts';
import type { Call } from '../session/events.ts';
import { FILE_TOOLS } from '../session/repeats.ts';
import type { Session } from '../session/session.ts';
import { loadSettings } from '../settings/settings.ts';
import { analyseCall } from '../shell/analyse.ts';
import { exactly } from '../text.ts';
import { deniedPrograms, denyListGrounds } from './deny-list.ts';
import { Origins } from './origins.ts';

/** These run a folder's code or other programs, but send nothing themselves. */
const STARTERS = ['env', 'find', 'make', 'xargs'];

/** Git's global options, and then one of its own subcommands that send nothing. No alias can replace one. */
const LOCAL_GIT = [
  '((-[cC]|--git-dir|--work-tree)\0[^\0]*\0|--(no-[a-z-]+|(git-dir|work-tree)=[^\0]*)\0)*',
  '(add|blame|branch|cat-file|check-ignore|config|diff|diff-files|diff-index|diff-tree|grep|log|ls-files|ls-tree|merge-base',
  '|read-tree|rev-list|rev-parse|show|status|symbolic-ref|update-index|write-tree)(\0|$)',
].join('');

/** A shell given a line, or a program that starts itself again. What either goes on to start is judged. */
const CARRIES_COMMAND = /^((\/usr)?\/bin\/(ba|da|z)?sh\0[^\0]*\0-[a-z]*c[a-z]*|\/proc\/self\/exe)\0/;

export interface ScriptWatch {
  enclose(launch: Launch): Launch;
  /** For a launch that failed. */
  abandon?(): void | Promise<void>;
}

export function watchScripts(session: Session, host: Host): ScriptWatch {
  const obstacle = watchObstacle(host.program[0] ?? '', host.unhooked.watch);
  if (obstacle) {
    const notice = `The exec watch is off (${obstacle}), so the deny list and the rule on outward actions do not reach into scripts.`;
    return { enclose: (launch) => ({ ...launch, notices: [...(launch.notices ?? []), notice] }) };
  }

  const { parts } = session;
  writeGhShim(parts.git.bin);
  const origins = (parts.origins = new Origins());
  const judge = async (start: Start): Promise<Verdict> => {
    const family = origins.familyOf(start);
    // A shell's commands come by one by one, and the git on PATH asks for itself.
    if (!family || parts.attended || shellLine(start) !== undefined || isWithin(start.file, host.runFolder)) return {};
    const command = commandLine(start, (folder) => /^(\/usr(\/local)?)?\/s?bin$/.test(folder));
    const call: Call = { id: '', tool: 'shell', name: 'script', cwd: start.cwd, command };
    // A shell must come by each time, as it may be the one that runs a call.
    if (!matters(call, start)) return isShell(start.file) ? {} : { repeats: host.unhooked.repeatsOf(start) };
    if (!(await objectsToChild(call, family, parts))) return {};
    const stopped = await session.gateScript(command, start.cwd);
    return { refusal: typeof stopped === 'object' ? stopped.done : stopped };
  };
  const matters = (call: Call, start: Start): boolean => {
    const surroundings = parts.surroundings(call.cwd);
    const { steps } = analyseCall(call, surroundings);
    if (denyListGrounds(steps, loadSettings().denyList, surroundings.files).length > 0) return true;
    return steps.some(({ outward }) => outward) && !isPushInScratch(start);
  };
  const isPushInScratch = ({ file, argv, cwd }: Start): boolean => {
    const invocation = path.basename(file) === 'git' && parseInvocation(argv.slice(1), cwd);
    const repository = invocation && repositoryOf(invocation);
    return !!repository && staysInScratch(invocation, repository, parts.project);
  };

  const watch = openExecWatch(host, {
    judge,
    patterns: { harmless: harmless(host.runFolder), noted: CARRIES_COMMAND },
    onAgent: (pid) => void (origins.agent = pid),
    spares: (pid) => parts.attended || !origins.inherited(pid),
    onNoted: (noted) => void origins.familyOf(noted),
  });
  return {
    abandon: watch.close,
    enclose: (launch) => ({
      ...launch,
      command: [...watch.prefix, ...(launch.command ?? [...host.program, ...launch.args])],
      env: { ...launch.env, ...watch.env },
      watched: true,
      close: () => Promise.resolve(watch.close()).then(launch.close),
    }),
  };
}

/** A harmless program of the system's, tori's hook, or tori's `git`, whose real one comes by afterwards. */
function harmless(runFolder: string): RegExp {
  const denied = deniedPrograms(loadSettings().denyList);
  const names = [...FILE_TOOLS.any, ...FILE_TOOLS.inside, ...STARTERS]
    .filter((name) => !denied.includes(name))
    .map(exactly);
  const system = [
    `(${names.join('|')})\0`,
    'bash\0[^\0]*\0-p\0[^\0]*/hooks/relay\\.sh\0',
    ...(denied.includes('git') ? [] : [`git\0(/usr/bin/)?git\0${LOCAL_GIT}`]),
  ];
  const own = [packageFile('hooks/relay.sh'), path.join(runFolder, 'git/bin/git')].map(exactly);
  return new RegExp(`^((/usr)?/bin/(${system.join('|')})|(${own.join('|')})\0)`);
}
