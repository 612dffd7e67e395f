import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { DROPS_HOOKS, refuseUngated } from '../shared/args.ts';
import { readOwnSettings } from '../shared/start.ts';

const FOLDER = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

/** An organisation's settings outrank `--settings`. Those that come from its server cannot be read here. */
export function requireManagedHooks(folder: string = FOLDER): void {
  const dropIns = path.join(folder, 'managed-settings.d');
  const names = existsSync(dropIns) ? readdirSync(dropIns).filter((name) => name.endsWith('.json')) : [];
  const files = [path.join(folder, 'managed-settings.json'), ...names.sort().map((name) => path.join(dropIns, name))];
  for (const key of ['disableAllHooks', 'allowManagedHooksOnly']) {
    const file = files.findLast((each) => readOwnSettings(each)[key] !== undefined);
    if (file && readOwnSettings(file)[key] === true)
      refuseUngated(`${key} in ${file}`, DROPS_HOOKS, 'Ask whoever manages this machine to remove it.');
  }
}
