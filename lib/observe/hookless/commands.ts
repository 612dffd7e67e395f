// Turns the commands that an agent without hooks starts into calls and results.
import path from 'node:path';
import type { Host } from '../../agents/adapter.ts';
import { packageFile } from '../../package-root.ts';
import { isWithin } from '../../paths.ts';
import type { Family } from '../../session/children.ts';
import type { Call, Outcome } from '../../session/events.ts';
import { type Ending, type Followed, followExit } from '../exec/exits.ts';
import { PERL } from '../exec/launcher.ts';
import { isMinded } from '../exec/routine.ts';
import { commandLine, isShell } from './command-line.ts';
import type { FileEvents } from './file-events.ts';
import type { Gate } from './lineage.ts';
import type { Repeats, Start, Verdict } from './start.ts';

interface Running {
  since: number;
  exit: Followed;
  inBackground?: boolean;
}

const SYSTEM_FOLDERS = ['/bin', '/usr/bin', '/usr/local/bin', '/sbin', '/usr/sbin'];
const LONG_LIST = 16;
const TRANSPORT = / (git-(upload-pack|receive-pack|upload-archive|lfs-\w+)|rsync --server|scp -\w|sftp$)[^;&|`$\n]*$/;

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
    this.running.set(id, { since: performance.now(), exit: followExit(start.pid, () => this.look(id)) });
    return {};
  }

  async clears(start: Start, parent: string | undefined): Promise<Repeats | undefined> {
    if (this.isPlumbing(start)) return 'exact';
    const { unhooked } = this.host;
    const repeats = unhooked.repeatsOf(start);
    // A linker is given hundreds of paths, and looking at each takes longer than linking.
    const isBulk = repeats === 'any' && start.argv.length > LONG_LIST && !isMinded(start, unhooked.openGround());
    const child = this.callOf('', isBulk ? { ...start, argv: start.argv.slice(0, 1) } : start);
    return (await unhooked.objects(child, this.families.get(parent))) ? undefined : repeats;
  }

  isRelay(start: Start): boolean {
    return [packageFile('hooks/relay.sh'), packageFile('dist/git-offline.js')].includes(path.resolve(scriptOf(start)));
  }

  /** Reports the calls that have ended, and what the agent has read meanwhile. */
  catchUp(): void {
    for (const id of this.running.keys()) this.look(id);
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
    for (const { exit } of this.running.values()) exit.close();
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

  private look(id: string): void {
    const running = this.running.get(id);
    const ending = running?.exit.ended();
    if (!running || !ending) return;
    running.exit.close();
    this.running.delete(id);
    this.files.callEnded(id);
    this.report(id, { ...outcomeOf(ending), ms: Math.round(performance.now() - running.since) });
  }

  private report(id: string, outcome: Outcome): void {
    void this.host.send({ type: 'result', id, outcome });
  }
}

function scriptOf({ file, argv }: Start): string {
  const hasOption = isShell(file) ? argv[1] === '-p' : file === PERL && argv[1] === '-tX';
  return (hasOption && argv[2]) || (file === process.execPath && argv[1]) || file;
}

/** With no `exit`, "ok" says only that it ran: a check then reads "exit not seen". */
function outcomeOf({ status }: Ending): Outcome {
  if (status === undefined) return { status: 'ok' };
  if (status & 0x7f) return { status: 'interrupted' };
  return { status: status === 0 ? 'ok' : 'failed', exit: status >> 8 };
}
