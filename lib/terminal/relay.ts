// Joins the person's terminal to the agent's: bytes, size, signals and job control.
import { isatty } from 'node:tty';
import type { AgentOptions, AgentProcess } from './agent-process.ts';
import { Display } from './display.ts';
import { startJob, type Job } from './job.ts';
import { Keyboard } from './keyboard.ts';
import { readSettings, writeSettings } from './tty.ts';
import { Prompts } from './prompt/queue.ts';
import { FORWARDED_SIGNALS } from './program.ts';
import { Pty } from './pty.ts';
import { RealTerminal } from './real-terminal.ts';
import { startWatchdog, type Watchdog } from './watchdog.ts';

/** A shell's `fg` sends no signal to a job that is already running. */
const FOREGROUND_POLL_MS = 100;

export function startRelayed(options: AgentOptions): Promise<AgentProcess> {
  return new Relay(options).start();
}

class Relay {
  private readonly pty: Pty = new Pty((bytes) => this.onOutput(bytes));
  private readonly terminal: RealTerminal = new RealTerminal({
    onInput: (bytes) => this.keyboard.push(bytes),
    onDrain: () => this.setFlow(),
  });
  private readonly display: Display = new Display(this.terminal, {
    onUndoChange: (undo) => this.watchdog?.setUndo(undo),
    onUncover: () => {
      this.setFlow();
      // Asks the agent to redraw what tori may have repainted wrongly.
      if (this.display.mirror?.lossy) this.kill('SIGWINCH');
    },
  });
  private readonly keyboard: Keyboard;
  private readonly prompts: Prompts;
  private readonly listeners: [event: string, listener: () => void][] = [];
  private readonly firstSettings: Buffer;
  private job: Job | undefined;
  private watchdog: Watchdog | undefined;
  private poll: NodeJS.Timeout | undefined;
  /** Signals that came before the agent had a process. */
  private readonly early: NodeJS.Signals[] = [];
  private suspension = Promise.resolve();

  constructor(private readonly options: AgentOptions) {
    this.keyboard = new Keyboard(this.display.modes, (bytes) => this.pty.write(bytes), options.onSubmit);
    this.prompts = new Prompts(this.display, this.keyboard, () => this.take());
    // In the background, the terminal's settings are those of the shell's line editor.
    if (!this.terminal.inBackground) writeSettings(this.pty.slave, this.terminal.settings());
    this.firstSettings = readSettings(this.pty.slave);
  }

  async start(): Promise<AgentProcess> {
    for (const signal of [...FORWARDED_SIGNALS, 'SIGTSTP'] as const) this.listen(signal, () => this.kill(signal));
    this.listen('SIGWINCH', () => this.resize());
    // The shell resets the terminal if tori is stopped by a signal that it cannot catch.
    this.listen('SIGCONT', () => this.terminal.taken && this.take());
    this.listen('exit', () => this.abandon());
    this.resize();
    try {
      this.job = await startJob(this.options, this.pty.path, (signal) => (this.suspension = this.suspend(signal)));
    } catch (error) {
      await this.finish(0);
      throw error;
    }
    const { pid, exited, kill } = this.job;
    this.watchdog = startWatchdog(-pid, 1);
    this.watchdog.setUndo(this.display.undo());
    // Only now, so that the terminal is never raw with nobody to put it right.
    this.attach();
    this.early.forEach(kill);
    const screen = { ask: this.prompts.ask.bind(this.prompts), insert: this.keyboard.insert.bind(this.keyboard) };
    return { pid, kill, exited: exited.then((status) => this.finish(status)), screen: isatty(0) ? screen : undefined };
  }

  private onOutput(bytes: string): void {
    // A background job may print, but one that changes its terminal's settings has to wait for the foreground.
    if (this.poll && !readSettings(this.pty.slave).equals(this.firstSettings)) this.take();
    this.display.push(bytes);
    this.options.onOutput?.(bytes);
    if (this.display.congested) this.setFlow();
  }

  private setFlow(): void {
    this.pty.setFlowing(!this.display.congested);
  }

  private attach(): void {
    if (this.terminal.inBackground) {
      this.poll = setInterval(() => this.terminal.inBackground || this.take(), FOREGROUND_POLL_MS);
      this.resize();
    } else this.take();
    this.setFlow();
  }

  private take(): void {
    this.stopPolling();
    this.terminal.take();
    this.resize();
  }

  private stopPolling(): void {
    clearInterval(this.poll);
    this.poll = undefined;
  }

  private resize(): void {
    const size = this.terminal.size();
    if (this.display.resize(size)) this.prompts.redraw();
    this.pty.resize(size);
  }

  private kill(signal: NodeJS.Signals): void {
    if (this.job) this.job.kill(signal);
    else this.early.push(signal);
  }

  /** The agent has stopped. tori's whole job stops by the same signal, so that the shell takes the terminal back. */
  private async suspend(signal: number): Promise<void> {
    await this.prompts.pause();
    this.pty.drain();
    this.stopPolling();
    const undo = this.display.undo();
    this.terminal.write(undo);
    await this.terminal.flush();
    this.terminal.release();
    this.watchdog?.setUndo('');

    const handlers = process.listeners('SIGTSTP');
    process.removeAllListeners('SIGTSTP');
    process.kill(0, signal);
    for (const handler of handlers) process.on('SIGTSTP', handler);

    if (undo) {
      this.take();
      await this.display.redo();
    } else this.attach();
    this.kill('SIGWINCH');
    this.prompts.resume();
  }

  private async finish(status: number): Promise<number> {
    await this.suspension;
    await this.prompts.close();
    this.pty.drain();
    this.stopPolling();
    this.pty.close();
    this.display.end(status > 128);
    await this.terminal.flush();
    this.terminal.close();
    this.watchdog?.dismiss();
    for (const [event, listener] of this.listeners) process.off(event, listener);
    return status;
  }

  /** tori is exiting under a live agent, which the watchdog will end. */
  private abandon(): void {
    this.terminal.write(this.display.undo());
    this.terminal.release();
    this.watchdog?.setUndo('');
  }

  private listen(event: string, listener: () => void): void {
    this.listeners.push([event, listener]);
    process.on(event, listener);
  }
}
