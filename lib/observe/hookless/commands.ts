// Turns the commands that an agent without hooks starts into calls and results.
import path from 'node:path';
import type { Host } from '../../agents/adapter.ts';
import { packageFile } from '../../package-root.ts';
import { isWithin } from '../../paths.ts';
import type { Family } from '../../session/children.ts';
import type { Call, Outcome } from '../../session/events.ts';
import { type Ending, followExit } from '../exec/exits.ts';
import { PERL } from '../exec/obstacle.ts';
import { commandLine, isShell } from './command-line.ts';
import type { FileEvents } from './file-events.ts';
import type { Gate } from './lineage.ts';
import { kill } from '../../processes/kill.ts';
import type { Start, Verdict } from './start.ts';

interface Running {
  since: number;
  ended(): Ending | undefined;
  timer?: NodeJS.Timeout;
  inBackground?: boolean;
}

const SYSTEM_FOLDERS = ['/bin', '/usr/bin', '/usr/local/bin', '/sbin', '/usr/sbin'];
const TRANSPORT = / (git-(upload-pack|receive-pack|upload-archive|lfs-\w+)|rsync --server|scp -\w|sftp$)[^;&|`$\n]*$/;
/** A process is looked at again after a twentieth of its age, so its time is about right and a server costs nothing. */
const LOOK_AGAIN = { share: 0.05, soonest: 5, latest: 60_000 };

export class Commands implements Gate {
  count = 0;
  private readonly running = new Map<string, Running>();
  private readonly families = new Map<string | undefined, Family>();
  private readonly installed: Set<string>;
  private readonly ownFolders: string[];

  constructor(
    private readonly host: Host,
    private readonly files: FileEvents,
  ) {
    const folders = [...SYSTEM_FOLDERS, ...(host.env.PATH ?? '').split(':')].map((folder) =>
      path.resolve(host.cwd, folder),
    );
    this.ownFolders = [packageFile('hooks'), packageFile('dist'), path.join(host.runFolder, 'server-shims')];
    this.installed = new Set(
      folders.filter((folder) => SYSTEM_FOLDERS.includes(folder) || !isWithin(folder, host.project)),
    );
  }

  async call(id: string, start: Start, parent?: string): Promise<Verdict> {
    this.count++;
    this.catchUp();
    const call = this.callOf(id, start);
    const reply = await this.files.aside(() =>
      this.host.send({ type: 'call', call, agentChecks: false, agentAsks: false }),
    );
    if (reply.decision !== 'allow') return { refusal: reply.message ?? 'tori: denied' };
    const above = this.families.get(parent);
    this.families.set(id, { calls: [...(above?.calls ?? []), call], since: above?.since ?? Date.now() });
    const ended = followExit(start.pid) ?? (() => (kill(start.pid, 0) ? undefined : {}));
    const running = { since: performance.now(), ended };
    this.running.set(id, running);
    this.lookLater(id, running);
    return {};
  }

  objects(start: Start, parent: string | undefined): boolean | Promise<boolean> {
    return !this.isPlumbing(start) && this.host.unhooked.objects(this.callOf('', start), this.families.get(parent));
  }

  isRelay(start: Start): boolean {
    return [packageFile('hooks/relay.sh'), packageFile('dist/git-offline.js')].includes(path.resolve(scriptOf(start)));
  }

  /** Reports the calls that have ended, and what the agent has read meanwhile. */
  catchUp(): void {
    for (const [id, running] of this.running) this.look(id, running);
    this.files.drain();
    this.host.unhooked.accessed(this.files.story.takeRead());
  }

  /** What still runs at a turn's end, such as a server, no longer answers for what happens to files. */
  turnEnded(): void {
    this.catchUp();
    for (const [id, running] of this.running) {
      if (!running.inBackground) this.report(id, { status: 'background' });
      running.inBackground = true;
    }
    this.files.callEnded();
  }

  close(): void {
    for (const { timer } of this.running.values()) clearTimeout(timer);
    this.running.clear();
  }

  /** tori's own relays and shims, and the connection that an already judged git, rsync or scp makes. */
  private isPlumbing(start: Start): boolean {
    const { file, argv } = start;
    if (path.basename(file) === 'ssh') return argv.includes('-G') || TRANSPORT.test(argv.join(' '));
    const script = scriptOf(start);
    if (path.parse(script).name === 'tori') return false;
    return this.ownFolders.some((folder) => isWithin(path.resolve(script), folder));
  }

  private callOf(id: string, start: Start): Call {
    const isInstalled = (folder: string): boolean =>
      this.installed.has(folder) || isWithin(folder, path.dirname(this.host.runFolder));
    return { id, tool: 'shell', name: 'shell', cwd: start.cwd, command: commandLine(start, isInstalled) };
  }

  private lookLater(id: string, running: Running): void {
    const { share, soonest, latest } = LOOK_AGAIN;
    const delay = Math.min(latest, Math.max(soonest, (performance.now() - running.since) * share));
    running.timer = setTimeout(() => this.look(id, running) || this.lookLater(id, running), delay).unref();
  }

  private look(id: string, running: Running): boolean {
    const ending = running.ended();
    if (!ending) return false;
    clearTimeout(running.timer);
    this.running.delete(id);
    this.files.callEnded(id);
    this.report(id, { ...outcomeOf(ending), ms: Math.round(performance.now() - running.since) });
    return true;
  }

  private report(id: string, outcome: Outcome): void {
    void this.host.send({ type: 'result', id, outcome });
  }
}

function scriptOf({ file, argv }: Start): string {
  return (isShell(file) && argv[1] === '-p' && argv[2]) || ([process.execPath, PERL].includes(file) && argv[1]) || file;
}

/** With no `exit`, "ok" says only that it ran: a check then reads "exit not seen". */
function outcomeOf({ status }: Ending): Outcome {
  if (status === undefined) return { status: 'ok' };
  if (status & 0x7f) return { status: 'interrupted' };
  return { status: status === 0 ? 'ok' : 'failed', exit: status >> 8 };
}
