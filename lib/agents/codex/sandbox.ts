// The box as a permission profile of Codex's own sandbox.
import path from 'node:path';
import type { Access, Walls } from '../../box/walls.ts';
import { namesIn } from '../../files.ts';
import { realPath, statePath } from '../../paths.ts';
import type { Host, Sandbox } from '../adapter.ts';
import { findFlag, refuseUnboxed, valuesOf } from '../shared/args.ts';

const PROFILE = 'tori-box';
const MODES = { write: 'write', read: 'read', none: 'deny' };
const REPLACING_FLAGS = [
  ...['--yolo', '--dangerously-bypass-approvals-and-sandbox', '--full-auto', '--approve-for-me', '--add-dir'],
  ...['--sandbox', '--permission-profile'],
];
const REPLACING_KEY = /^(sandbox_|permissions|default_permissions|approval_policy|features\.\w*(landlock|permission))/;

export const codexSandbox: Sandbox = {
  needs: [],
  placeholders: { tree: ['.agents', '.aws', '.codex'], git: [] },
  argumentsFor,
};

function argumentsFor({ args, runFolder }: Host, walls: Walls): string[] {
  const replacing =
    findFlag(args, ...REPLACING_FLAGS) ??
    ['-s', '-P'].find((flag) => valuesOf(args, flag).length > 0) ??
    valuesOf(args, '-a', '--ask-for-approval').flatMap((when) => (when === 'never' ? [] : `-a ${when}`))[0] ??
    valuesOf(args, '-c', '--config').flatMap((setting) =>
      REPLACING_KEY.test(setting.replace(/["'\s]/g, '')) ? `-c ${setting}` : [],
    )[0];
  if (replacing) refuseUnboxed(`codex ${replacing}`, 'Leave it out: in a box, Codex asks for nothing.');

  const entries = withoutNesting(walls, runFolder).map(
    ([file, access]) => `${JSON.stringify(file)}="${MODES[access]}"`,
  );
  const settings = [
    `default_permissions="${PROFILE}"`,
    `permissions.${PROFILE}={filesystem={":root"="read",${entries.join(',')}},network={enabled=false}}`,
    // A yes to Codex's own question would run the command outside the sandbox.
    'approval_policy="never"',
  ];
  return [...settings.flatMap((setting) => ['-c', setting]), ...args];
}

/**
 * Codex cannot show a folder inside a hidden one, and commands need their run's. So tori's other stores are hidden
 * one by one, and the keys of runs by patterns, which Codex matches anew for each command.
 */
function withoutNesting(walls: Walls, runFolder: string): [string, Access][] {
  const [state, own] = [realPath(statePath()), realPath(runFolder)];
  const stores = new Set(['snapshots', 'sessions', 'drafts', 'inbox', 'workers', 'remote', ...namesIn(state)]);
  const hidden = [...stores].filter((name) => name !== 'runs' && !/\./.test(name));
  const keys = ['relay', 'token', '*settings.json'].map((name) => `runs/**/${name}`);
  return [
    ...[...walls].filter(([file]) => file !== state && file !== own),
    [state, 'read'],
    ...[...hidden, 'audit.log', ...keys].map((name): [string, Access] => [path.join(state, name), 'none']),
  ];
}
