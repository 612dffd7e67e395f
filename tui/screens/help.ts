import type { App } from '../app.ts';
import { bindingsByGroup, keyLabel } from '../keys.ts';
import { fold, type Line } from '../line.ts';
import { showPage } from '../sheets.ts';

const KEY_WIDTH = 21;

export function showHelp(app: App): void {
  showPage(app, 'Keys', (width) =>
    bindingsByGroup().flatMap(([group, bindings], index): Line[] => [
      ...(index > 0 ? [[]] : []),
      [[group, 'bold']],
      ...bindings.flatMap(({ keys, help }) =>
        fold([[`  ${keys.map(keyLabel).join(' ')} `.padEnd(KEY_WIDTH), 'cyan'], [help]], width, { indent: KEY_WIDTH }),
      ),
    ]),
  );
}
