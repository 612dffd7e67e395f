import { existsSync } from 'node:fs';
import { packageFile } from './package-root.ts';

/**
 * A pinned dependency's native part, by its path below node_modules. The package's own loader takes several times as
 * long, and is left the other C libraries and layouts, for which this gives undefined.
 */
export function loadAddon<Addon>(file: string): Addon | undefined {
  const found = [packageFile(`node_modules/${file}`), packageFile(`../${file}`)].find(existsSync);
  if (!found) return undefined;
  try {
    const addon = { exports: {} as Addon };
    process.dlopen(addon, found);
    return addon.exports;
  } catch {
    return undefined;
  }
}
