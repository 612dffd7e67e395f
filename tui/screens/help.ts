import type { App } from '../app.ts';
import { type Action, bindingsByGroup, keyLabel, KEYS } from '../keys.ts';
import { fold, type Line } from '../line.ts';
import { showPage } from '../sheets.ts';

const KEY_WIDTH = 21;

/** The groups with a key that works on this screen come first, and moving last of those. */
export function showHelp(app: App): void {
  const actions = app.actions();
  const usable = new Set((Object.keys(actions) as Action[]).flatMap((name) => (actions[name] ? KEYS[name].group : [])));
  const rank = (group: string): number => (!usable.has(group) ? 2 : group === KEYS.down.group ? 1 : 0);
  const groups = bindingsByGroup().sort(([a], [b]) => rank(a) - rank(b));
  showPage(app, 'Keys', (width) =>
    groups.flatMap(([group, bindings], index): Line[] => [
      ...(index > 0 ? [[]] : []),
      [[group, 'bold']],
      ...bindings.flatMap(({ keys, help }) =>
        fold([[`  ${keys.map(keyLabel).join(' ')} `.padEnd(KEY_WIDTH), 'cyan'], [help]], width, { indent: KEY_WIDTH }),
      ),
    ]),
  );
}
