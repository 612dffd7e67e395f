import { flip, markSwitches, type Switch } from '../../lib/review/switches.ts';
import type { App } from '../app.ts';
import type { Line } from '../line.ts';
import { List } from '../list.ts';
import { inside, panel } from '../panel.ts';
import { sheet } from '../sheets.ts';

const NOTE: Line = [[' tori keeps track while a mark is off, so switching it on shows it again.', 'dim']];

export function showSwitches(app: App): void {
  const list = new List<Switch>(({ key }) => key);
  list.set(markSwitches());
  app.push({
    modal: true,
    draw(size) {
      const room = sheet(size, list.items.length + 1);
      const body = list.draw(inside(room), ({ name, badges, on }) => [
        [on ? ['on   ', 'green'] : ['off  ', 'red'], [name.padEnd(15), 'bold'], [badges]],
      ]);
      return panel({ title: [['Marks', 'bold']], body: [...body, NOTE] }, room);
    },
    actions: () => ({
      async toggle() {
        if (list.current) await flip(list.current);
        list.set(markSwitches());
        app.refresh();
      },
      close: () => app.pop(),
      ...list.moves(),
    }),
  });
}
