// The exec watch: every program that starts under the agent waits in the kernel for tori's answer.
import type { Host } from '../../agents/adapter.ts';
import { messageOf } from '../../errors.ts';
import { whenReadable } from '../../libc.ts';
import type { Start, Verdict, Watch } from '../hookless/start.ts';
import { addMarker, isPending, refuse, tell } from './held.ts';
import { close, eventsOn, POLLHUP, proceed } from './kernel.ts';
import { bindSocket, launcherArguments, leaveKeeper, PERL, PERL_ENV, receiveListener } from './launcher.ts';
import type { Held, Message, Noted, Patterns } from './messages.ts';
import { adoptOrphans } from './orphans.ts';
import { Reception } from './reception.ts';
import { setTag } from './tag.ts';

const NO_PRIVILEGES =
  'cannot gain privileges under the exec watch. To use it, start again with tori wrap --watch shell.';

export interface Watcher {
  /** The agent's own start is not judged. */
  onAgent(pid: number): void;
  judge(start: Start): Promise<Verdict>;
  /** What need not wait for the judge. */
  patterns?: Patterns;
  onNoted?(noted: Noted): void;
  /** Whether this process may start a program that tori cannot read, as ssh-agent does. */
  spares?(pid: number): boolean;
}

/** `host.stop` is told when the watch has stopped answering, after which nothing under it can start a program. */
export function openExecWatch(host: Host, watcher: Watcher): Watch {
  const socket = bindSocket(host.runFolder);
  const answers = new Set<Promise<void>>();
  let listener = -1;
  let agent: number | undefined;
  let reception: Reception | undefined;
  let closing = false;
  const release = adoptOrphans((pid) => agent !== undefined && pid !== agent);
  const stopWaiting = whenReadable(socket, begin);

  function begin(): void {
    const launched = receiveListener(socket);
    if (!launched) return;
    stopWaiting();
    ({ listener, agent } = launched);
    watcher.onAgent(agent);
    const sieve = { ground: host.unhooked.openGround(), patterns: watcher.patterns };
    const failed = (error: Error): void => host.stop(`The exec watch failed: ${messageOf(error)}`);
    reception = new Reception(listener, sieve, receive, failed);
  }

  function receive(message: Message): void {
    if (message.type === 'noted') return watcher.onNoted?.(message);
    if (closing) return proceed(listener, message.id);
    const answered = answerOrRefuse(message).finally(() => answers.delete(answered));
    answers.add(answered);
  }

  async function answerOrRefuse(message: Exclude<Message, { type: 'noted' }>): Promise<void> {
    const { id } = message;
    const { pid } = message.type === 'held' ? message.start : message;
    try {
      if (message.type === 'held') await answer(message);
      else if (watcher.spares?.(pid)) proceed(listener, id);
      else throw new Error(message.reason);
    } catch (error) {
      if (isPending(listener, id)) await refuse(pid, `tori could not judge this program: ${messageOf(error)}`);
    }
  }

  async function answer({ id, start, setuid }: Held): Promise<void> {
    const { refusal, marker, tag, repeats } = await watcher.judge(start);
    if (!isPending(listener, id)) return;
    if (refusal !== undefined) return refuse(start.pid, refusal);
    if (marker) addMarker(listener, id, marker);
    if (tag) setTag(start.pid, tag);
    const privileged = (setuid && process.getuid?.() !== 0) || start.file.startsWith('/snap/bin/');
    if (privileged) await tell(start.pid, `tori: ${start.file} ${NO_PRIVILEGES}`);
    else if (repeats) reception?.clear({ start, repeats });
    proceed(listener, id);
  }

  return {
    prefix: [PERL, ...launcherArguments(), host.runFolder],
    env: PERL_ENV,
    async close() {
      closing = true;
      stopWaiting();
      // It may be a server, started as the agent's last act. A question has been declined by now.
      await Promise.all(answers);
      await reception?.close();
      release();
      if (listener < 0) listener = receiveListener(socket)?.listener ?? -1;
      close(socket);
      if (listener < 0) return;
      if (!(eventsOn(listener) & POLLHUP)) leaveKeeper(listener);
      close(listener);
    },
  };
}
