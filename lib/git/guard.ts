// Git in a wrapped session: it runs nothing that an untrusted repository chose, and scripts cannot push unasked.
import path from 'node:path';
import type { Environment } from '../agents/adapter.ts';
import { messageOf } from '../errors.ts';
import { statOf } from '../files.ts';
import { packageFile } from '../package-root.ts';

import { classOf, isChanging } from '../shell/class.ts';
import type { Facts, Hazard, Step } from '../shell/facts.ts';
import { watchFile } from '../stored/watch-file.ts';
import { randomToken } from '../token.ts';
import type { Project } from '../trust/project.ts';
import { trustFile } from '../trust/store.ts';

import { readOwnConfig } from './config.ts';
import { expandAlias, type Invocation, parseInvocation, repositoryOf } from './invocation.ts';
import { type Pass, spendPass } from './passes.ts';
import { personalConfig } from './personal.ts';
import { refusalOf } from './refusals.ts';
import { discover, type Repository } from './repositories.ts';
import { parseRequest, proceed, refuse, type Request, skip, spellRun } from './request.ts';
import { Restrictions } from './restrictions.ts';
import {
  commitRefusal,
  isCommit,
  isPush,
  isRehearsal,
  isScratch,
  pushCommand,
  staysInScratch,
} from './second-layer.ts';
import { SessionFiles } from './session-files.ts';
import { GATED_PUSH, JUDGED, openSigns } from './signs.ts';

const MOST_PATHS = 50;
const ASK_FOR_TRUST = 'Ask the person to look at it with tori trust.';
const NO_SWITCH = { id: 'git-no-switch', kind: 'untrusted', severity: 'deny', advice: ASK_FOR_TRUST } as const;

/** Why a push must not run: it is refused, or tori has made it already. */
export type Stopped = string | { done: string };

export interface GitGuardOptions {
  project: Project;
  runFolder: string;
  /** The agent's environment so far. `PATH` and `GIT_CONFIG_PARAMETERS` are built on it. */
  env: Environment;
  relayFile: string;
  /** Given a `git push` command line, it gives undefined when that may go ahead, and else the reason why not. */
  approvePush(command: string, cwd: string): Promise<Stopped | undefined>;
  /** For the audit log: git was stopped below the gate. A push that `approvePush` refused is not reported again. */
  refused(summary: string, reason: string): void;
}

export interface GitGuard {
  /** Variables to set for the agent. */
  env: Record<string, string>;
  /** The folder at the front of that PATH, for a shell start-up file to put back after a login shell has reset it. */
  bin: string;
  /** Updates the overrides for what a shell call reaches, and gives a hazard for what no override stops. */
  beforeCall(facts: Facts, id: string): Promise<Hazard[]>;
  /** The call has passed the gate, so the pushes that it spells out need no second question. */
  letThrough(id: string): void;
  /** The call has ended, or was declined. */
  afterCall(id: string): void;
  /** Answers a hook whose name starts with `git-`. */
  onHook(hook: string, text: string): Promise<string>;
  close(): void;
}

interface OpenCall {
  folders: string[];
  changes: boolean;
  clones: boolean;
  /** Its runs of git that only read the project's own repository, which is trusted. */
  reads: string[];
  pushes: Pass[];
  /** Those of its pushes that may still be made. */
  passes: Pass[];
}

/** A run of git as it will really happen. */
interface Judged {
  invocation: Invocation;
  repository?: Repository;
  trusted?: boolean;
  refusal?: string;
}

export function guardGit({ project, runFolder, env, relayFile, approvePush, refused }: GitGuardOptions): GitGuard {
  const folder = path.join(runFolder, 'git');
  const separator = `:${randomToken()}:`;
  const files = new SessionFiles(folder, {
    folder,
    relay_file: relayFile,
    project: project.root,
    node: process.execPath,
    offline: packageFile('dist/git-offline.js'),
    separator,
  });
  const personal = personalConfig(env);
  const restrictions = new Restrictions(project, files, personal);
  const calls = new Map<string, OpenCall>();
  /** By these a pre-push hook shows that its push was approved when it passed the shim. */
  const tickets = new Map<string, string>();
  const sign = openSigns(folder);

  const save = (): void => {
    const running = [...calls.values()];
    restrictions.save(running.some(({ clones }) => clones));
    sign(GATED_PUSH, running.some(({ pushes }) => pushes.length > 0) ? 'yes' : '');
    // What tori saw of a repository holds only while no call can change it.
    sign(JUDGED, running.some(({ changes }) => changes) ? '' : running.flatMap(({ reads }) => reads).join(''));
  };
  const reachAll = (folders: string[]): void => {
    // Most of a command's words are files in one folder, or no paths at all.
    const places = new Set(folders.map((each) => (statOf(each)?.isDirectory() ? each : path.dirname(each))));
    const found = [...places].flatMap((each) => discover(each) ?? []);
    const repositories = new Map(found.map((each) => [each.gitDir, each]));
    for (const repository of repositories.values()) restrictions.reach(repository);
  };
  /** Between calls there is nobody to tell. The next call saves again, and is stopped if that fails too. */
  const catchUp = (folders: string[] = []): void => {
    try {
      reachAll(folders);
      save();
    } catch (error) {
      refused('git', `Its overrides could not be written: ${messageOf(error)}`);
    }
  };

  const judge = (typed: Invocation): Judged => {
    const repository = repositoryOf(typed);
    if (!repository) return { invocation: expandAlias(typed, personal()) };
    const { config, obstacle } = restrictions.reach(repository, typed);
    const own = config || obstacle ? [] : readOwnConfig(repository.gitDir).settings;
    const invocation = expandAlias(typed, [...personal(), ...own]);
    const refusal = obstacle
      ? `git cannot be kept from running an untrusted repository's code: ${obstacle}.`
      : config && refusalOf(invocation, repository, config);
    return { invocation, repository, trusted: !config && !obstacle, refusal };
  };

  const answer = async (request: Request): Promise<string> => {
    const { invocation, repository, refusal } = judge(request.invocation);
    save();
    const summary = ['git', request.invocation.command, ...request.invocation.args].join(' ');
    const stop = (reason: string): string => (refused(summary, reason), refuse(reason));
    if (refusal && !request.fromHook) return stop(`${refusal} ${ASK_FOR_TRUST}`);
    if (!repository) return proceed();
    if (isCommit(invocation) && !isScratch(repository, project)) {
      const reason = await commitRefusal(request, repository);
      if (reason) return stop(reason);
    }
    if (!isPush(invocation) || staysInScratch(invocation, repository, project)) return proceed();
    const shown = /'tori\.ticket'='([^']+)'/.exec(request.parameters)?.[1] ?? '';
    if (request.fromHook && tickets.get(shown) === repository.gitDir) return proceed();
    const cwd = repository.tree ?? repository.gitDir;
    const command = await pushCommand(invocation, request.updates ?? [], cwd);
    const isSettled =
      isRehearsal(invocation) ||
      [...calls.values()].some(({ passes }) => spendPass(passes, invocation, repository.gitDir, request.fromHook));
    const reason = isSettled ? undefined : await approvePush(command, cwd);
    if (typeof reason === 'object') return request.fromHook ? refuse(reason.done) : skip(reason.done);
    if (reason !== undefined) return refuse(reason);
    const ticket = randomToken();
    tickets.set(ticket, repository.gitDir);
    return proceed([{ key: 'tori.ticket', value: ticket }]);
  };

  save();
  const hasGit = (env.PATH ?? '').split(':').some((each) => statOf(path.join(each, 'git')));
  if (hasGit) files.writeShim();
  const close = watchFile(trustFile(), () => catchUp());

  return {
    env: {
      GIT_CONFIG_PARAMETERS: [env.GIT_CONFIG_PARAMETERS, files.parameter].filter(Boolean).join(' '),
      ...(hasGit && { PATH: `${files.bin}:${env.PATH}` }),
    },
    bin: files.bin,
    async beforeCall({ steps }, id) {
      const folders = foldersOf(steps);
      const clones = steps.some(({ words }) => words.includes('clone'));
      const call: OpenCall = {
        folders,
        changes: isChanging(classOf(steps)),
        clones,
        reads: [],
        pushes: [],
        passes: [],
      };
      const hazards: Hazard[] = [];
      reachAll(folders);
      for (const { words, cwd } of steps) {
        if (path.basename(words[0] ?? '') !== 'git') continue;
        const { invocation, repository, trusted, refusal } = judge(
          parseInvocation(words.slice(1), cwd ?? project.root),
        );
        if (isPush(invocation) && !isRehearsal(invocation))
          call.pushes.push({ invocation, gitDir: cwd && repository?.gitDir, byPath: words[0] !== 'git' });
        const isPlain = !isPush(invocation) && !isCommit(invocation);
        if (cwd && trusted && isPlain && repository?.gitDir === project.gitDir)
          call.reads.push(spellRun(separator, cwd, words.slice(1)));
        if (refusal) hazards.push({ ...NO_SWITCH, reason: refusal });
      }
      // The person may have refused the last push in the agent's own dialog, which an agent need not report.
      for (const earlier of calls.values()) earlier.passes = [];
      calls.set(id, call);
      save();
      return hazards;
    },
    letThrough(id) {
      const call = calls.get(id);
      if (call) call.passes = [...call.pushes];
    },
    afterCall(id) {
      const call = calls.get(id);
      calls.delete(id);
      if (call?.changes) catchUp(call.folders);
      else if (call && call.reads.length + call.pushes.length > 0) catchUp();
    },
    async onHook(hook, text) {
      try {
        return await answer(parseRequest(hook, text));
      } catch (error) {
        return refuse(`git did not run: ${messageOf(error)}`);
      }
    },
    close,
  };
}

function foldersOf(steps: Step[]): string[] {
  const named = steps.flatMap((step) => step.named.map((each) => each.path)).slice(0, MOST_PATHS);
  return [...new Set([...steps.flatMap(({ cwd }) => cwd ?? []), ...named])];
}
