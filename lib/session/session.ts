// A running session: it takes an agent's events, in order, and answers them. It knows no agent and no terminal.
import type { Environment, Launch } from '../agents/adapter.ts';
import { setImmediate } from 'node:timers/promises';
import { lastWordOn } from '../errors.ts';
import { decide } from '../gate/decide.ts';
import { policyFor } from '../gate/policy.ts';
import { surroundingsOf } from '../gate/surroundings.ts';
import { guardGit, type Stopped } from '../git/guard.ts';
import { noteUnwatched } from '../inbox/notices.ts';
import { serverShims } from '../lsp/shims.ts';
import type { WatchKind } from '../observe/hookless/start.ts';
import { Leftovers } from '../observe/leftovers.ts';
import { openObservers } from '../observe/observers.ts';
import { redactRecord } from '../secrets/redact-record.ts';
import { openSecrets } from '../secrets/values.ts';
import { analyseCall } from '../shell/analyse.ts';
import { classOf, isChanging } from '../shell/class.ts';
import { realFiles } from '../shell/file-view.ts';
import { isIgnored } from '../snapshots/ignore.ts';
import { openKeeper } from '../snapshots/keeper.ts';
import { randomToken } from '../token.ts';
import type { Project } from '../trust/project.ts';
import { isAway } from '../workers/away.ts';
import type { WorkerSide } from '../workers/session-side.ts';
import { Calls } from './calls.ts';
import { type Call, type Event, type Reply, SCRIPT, type Tool } from './events.ts';
import { recordLateWrites } from './late-writes.ts';
import { Ledger } from './ledger.ts';
import { SessionLog } from './log.ts';
import type { Parts } from './parts.ts';
import { openQueue } from './queue.ts';
import { SessionTurns } from './turns.ts';
import { byAuthor, type Unhooked, unhooked } from './unhooked.ts';

const NO_OBJECTION: Reply = { decision: 'allow' };

export interface SessionOptions {
  agent: string;
  project: Project;
  trusted: boolean;
  attended: boolean;
  auto: boolean;
  /** What tori cannot see in this run. */
  limits: string[];
  watch?: WatchKind;
  worker?: WorkerSide;
  /** That of the session which started this one. */
  taint?: string;
  runFolder: string;
  relayFile: string;
  onSession(id: string): void;
}

export class Session {
  /** The environment in which the agent starts. */
  readonly env: Environment;
  /** Whether the agent's hooks have said hello. */
  greeted = false;
  /** What went wrong while no hook was waiting to be told. */
  readonly faults = new Set<string>();
  readonly parts: Parts;
  readonly unhooked: Unhooked;
  private readonly ledger: Ledger;
  private readonly calls: Calls;
  private readonly turns: SessionTurns;

  constructor(options: SessionOptions) {
    const { agent, project, trusted, attended, auto, limits, runFolder, relayFile, onSession } = options;
    const { worker } = options;
    const isWatched = (): boolean => attended && !isAway();
    const log: SessionLog = new SessionLog({
      agent,
      project,
      worker,
      taint: options.taint,
      onSession,
      redact: (record) => redactRecord(record, secrets),
      onRecord: (record) => this.unheard(() => isWatched() || noteUnwatched(log.id, record, worker !== undefined)),
      run: { type: 'run', trusted, unattended: !isWatched(), auto, limits },
    });
    const secrets = openSecrets(project);
    const keeper = openKeeper({
      project,
      record: (record) => this.unheard(() => byAuthor(record, this.parts.witness).forEach((each) => log.record(each))),
      session: () => log.id,
      values: () => secrets.vault.values.keys(),
      ownRead: (file, read) => secrets.vault.ownRead(file, read),
    });
    const env: Environment = { ...process.env, TORI_SESSION: runFolder.slice(runFolder.lastIndexOf('/') + 1) };
    const observers = openObservers({
      runFolder,
      env,
      secrets,
      isCheck: (step) => log.marks.isCheck(step),
      isHidden: (file) => this.parts.box?.hides(file) ?? false,
      onLateExits: (id, exits) => this.meanwhile(() => log.record({ type: 'result', id, status: 'ok', exits })),
      note: (text) => this.unhooked.note(text),
    });
    Object.assign(env, observers.env);
    Object.assign(env, serverShims({ project, runFolder, env }));
    const git = guardGit({
      project,
      runFolder,
      relayFile,
      env,
      approvePush: (command, cwd = project.root) => this.gateScript(command, cwd),
      refused: (summary, reason) => {
        const texts = { summary: secrets.redact(summary), reason: secrets.redact(reason) };
        this.unheard(() => log.audit({ decision: 'deny', tool: 'git', class: 'exec', ...texts }));
      },
    });
    this.env = { ...env, ...git.env };
    this.parts = {
      project,
      get attended() {
        return isWatched();
      },
      worker,
      log,
      keeper,
      secrets,
      git,
      observers,
      leftovers: new Leftovers(`TORI_SESSION=${env.TORI_SESSION}`),
      source: { ...secrets, project: project.root, files: realFiles, isIgnored: (file) => isIgnored(project, file) },
      allowed: new Set(auto ? ['write', 'exec'] : []),
      surroundings: surroundingsOf(project, secrets),
      ...openQueue(),
    };
    this.ledger = new Ledger(this.parts);
    this.calls = new Calls(this.parts, this.ledger);
    this.turns = new SessionTurns(this.parts, trusted, this.ledger.refusedUntrusted, this.faults);
    this.unhooked = unhooked(this.parts, (work) => this.meanwhile(work), options.watch);
  }

  launched(launch: Launch): void {
    this.parts.launch = launch;
    if (launch.scratch)
      this.parts.surroundings = surroundingsOf(this.parts.project, this.parts.secrets, launch.scratch);
  }

  async send(event: Event): Promise<Reply> {
    const { log, inOrder } = this.parts;
    switch (event.type) {
      case 'hello':
        this.greeted = true;
        await inOrder(() => log.hello(event));
        return NO_OBJECTION;
      case 'prompt':
        // The model thinks while the turn's snapshot is taken. Its first call waits its turn.
        this.meanwhile(() => this.turns.start(event));
        return { ...NO_OBJECTION, message: this.turns.replayNotice() };
      case 'call':
        return this.calls.gate(event);
      case 'result':
        this.meanwhile(() => this.ledger.result(event.id, event.outcome));
        return NO_OBJECTION;
      case 'turn-end':
        return { ...NO_OBJECTION, message: await inOrder(() => this.turns.end(event)) };
    }
  }

  /** Whether the policy lets a tool run with no question. */
  allows(tool: Tool): boolean {
    const { project, surroundings, allowed } = this.parts;
    const call = { id: '', tool, name: tool, cwd: project.root };
    const subject = { call, facts: analyseCall(call, surroundings(call.cwd)), hazards: [], uncovered: new Map() };
    return decide(subject, policyFor(project.root), { allowed }).decision === 'allow';
  }

  mayChange(call: Call): boolean {
    return isChanging(classOf(analyseCall(call, this.parts.surroundings(call.cwd)).steps));
  }

  /** Gives the source of the taint that it cleared. */
  untaint(): Promise<string | undefined> {
    const { log, inOrder } = this.parts;
    return inOrder(() => {
      const { taint } = log;
      if (taint !== undefined) log.record({ type: 'untaint' });
      return taint;
    });
  }

  /** Finishes the records, and gives the summary if the agent did anything. */
  async close(code: number): Promise<string | undefined> {
    const { log, keeper, git, inOrder } = this.parts;
    await inOrder(() => recordLateWrites(this.parts, false).then(keeper.close));
    git.close();
    this.parts.observers.close();
    if (!log.started) return undefined;
    this.unheard(() => log.record({ type: 'exit', code }));
    log.close();
    return log.summary();
  }

  /** Gates a command that a script has started, as if the agent had asked for it. Gives the refusal, if any. */
  async gateScript(command: string, cwd: string): Promise<Stopped | undefined> {
    const call = { id: randomToken(), tool: 'shell', name: SCRIPT, cwd, command } as const;
    const {
      decision,
      message = '',
      done,
    } = await this.send({ type: 'call', call, agentChecks: false, agentAsks: false });
    if (decision === 'deny') return done ? { done: message } : message;
    await this.send({ type: 'result', id: call.id, outcome: { status: 'ok' } });
    return undefined;
  }

  /** Work that the agent need not wait for. It starts once the hook has its answer. */
  private meanwhile(work: () => unknown): void {
    this.unheard(() => this.parts.inOrder(() => setImmediate().then(work)));
  }

  private unheard(work: () => unknown): void {
    new Promise((resolve) => resolve(work())).catch((error) =>
      this.faults.add(this.parts.secrets.redactName(lastWordOn(error))),
    );
  }
}
