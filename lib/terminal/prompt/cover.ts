// Borrows the screen from the agent, and gives it back as it was.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Display } from '../display.ts';
import type { Keyboard } from '../keyboard.ts';
import { setMode, SYNCHRONISED } from '../modes.ts';
import { toBytes } from '../bytes.ts';

export interface Cover {
  /** Shows these lines at the bottom of the screen. */
  draw(lines: string[]): void;
  /** The terminal has moved what was on the screen. */
  resized(): void;
  remove(): Promise<void>;
}

const SETTLE_MS = 200;
const REPORT_MS = 1000;
const CLEAR = '\x1b[m\x1b[H\x1b[J';

/**
 * An inline agent's screen is kept by the terminal itself, while tori uses the alternate screen.
 * A full-screen agent is there already, so tori draws over it and repaints those rows from its mirror.
 */
export async function coverScreen(display: Display, keyboard: Keyboard): Promise<Cover> {
  await settle(display);
  display.hold();
  const { mirror } = display;
  const backdrop = await mirror?.current();
  const unfinished = display.recent.unfinishedCharacter();
  const [enter, leave, placeCursor] = mirror ? ['', '', ''] : await switchScreens(display, keyboard);
  display.setCoverUndo(`${leave}\x1b[?7h\x1b[?25h\x1b[?2004l`);
  display.draw(enter + display.drawingModes() + (mirror ? '' : CLEAR));

  let highest = display.size.rows;
  let shown: string[] = [];
  return {
    draw(lines) {
      const top = display.size.rows - lines.length;
      const vacated = Array<string>(Math.max(0, top - highest)).fill('');
      const rows = [...vacated, ...lines];
      highest = Math.min(highest, top);
      const behind = backdrop && lines.length < shown.length ? backdrop.paintRows(highest) + '\x1b[m' : '';
      const changed = (line: string, index: number): string =>
        (backdrop && index < vacated.length) ||
        (lines.length === shown.length && line === (shown[index - vacated.length] ?? ''))
          ? ''
          : `\x1b[${highest + index + 1}H\x1b[2K${toBytes(line)}`;
      display.draw(behind + rows.map(changed).join(''));
      shown = lines;
    },
    resized() {
      [highest, shown] = [0, []];
      display.draw(CLEAR);
    },
    async remove() {
      if (mirror) await display.repaint(mirror, highest);
      else display.draw(display.agentModes(leave + placeCursor));
      display.draw(unfinished);
      display.release();
    },
  };
}

/** Gives the agent a moment to finish a character or a frame. */
async function settle({ recent, modes }: Display): Promise<void> {
  const end = performance.now() + SETTLE_MS;
  while ((recent.unfinishedCharacter() || modes.isOn(SYNCHRONISED)) && performance.now() < end) await sleep(2);
}

/** Mode 1049 keeps the cursor in the terminal's one slot for that. If the agent needs the slot, tori asks where the cursor is. */
async function switchScreens(display: Display, keyboard: Keyboard): Promise<[string, string, string]> {
  const position = display.recent.needsSavedCursor() ? await askPosition(display, keyboard) : undefined;
  const mode = position ? 1047 : 1049;
  return [setMode(mode, true), setMode(mode, false), position ? `\x1b[${position}H` : ''];
}

function askPosition(display: Display, keyboard: Keyboard): Promise<string | undefined> {
  return new Promise((resolve) => {
    const finish = (position?: string): void => {
      clearTimeout(timer);
      keyboard.divert(undefined);
      resolve(position);
    };
    const timer = setTimeout(finish, REPORT_MS);
    keyboard.divert((inputs) => {
      const report = inputs.find(({ bytes }) => /^\x1b\[\d+;\d+R$/.test(bytes));
      keyboard.deliver(inputs.filter((input) => input !== report));
      if (report) finish(report.bytes.slice(2, -1));
    });
    display.draw('\x1b[6n');
  });
}
