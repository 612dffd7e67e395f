// The box as settings of Claude Code's own sandbox.
import path from 'node:path';
import { accessTo, pathsWith, type Walls } from '../../box/walls.ts';
import { expandHome, isWithin, realPath, tildify } from '../../paths.ts';
import type { Fields } from '../../settings/parse.ts';
import type { Host, Sandbox } from '../adapter.ts';
import { readOwn, takeOption } from './settings.ts';
import { findFlag, refuseUnboxed } from '../shared/args.ts';
import { listOf, objectOf, textOf } from '../shared/payload.ts';
import { readOwnSettings } from '../shared/start.ts';

/** Claude joins each list across all its settings, so tori cannot empty these. */
const OPENINGS = ['excludedCommands', 'filesystem.allowRead', 'network.allowUnixSockets', 'network.allowMachLookup'];

const PLACEHOLDERS = {
  tree: [
    ...['.bashrc', '.bash_profile', '.profile', '.zshrc', '.zprofile', '.gitconfig', '.gitmodules', '.ripgreprc'],
    ...['.idea', '.vscode', '.mcp.json', '.claude'],
    ...`.cc-writes agents commands hooks launch.json loop.md output-styles routines scheduled_tasks.json settings.json
      settings.local.json skills workflows`
      .split(/\s+/)
      .map((name) => `.claude/${name}`),
  ],
  mainTree: ['.claude', '.claude/.cc-writes'],
  git: [
    ...['NOTES_MERGE_WORKTREE', 'branches', 'config.worktree', 'glab-cli', 'lfs', 'modules', 'remotes', 'worktrees'],
    ...['config.lock', 'objects/info/alternates', 'objects/info/commit-graphs'],
    ...['info', 'lfs', 'lfs/tmp', 'objects/info', 'objects/info/commit-graphs'].map(
      (folder) => `${folder}/.claude-sandbox-noreplace`,
    ),
  ],
};

export function claudeSandbox(account: (env: Host['env']) => string): Sandbox {
  return {
    needs: ['socat'],
    placeholders: PLACEHOLDERS,
    argumentsFor: (host, walls) => argumentsFor(host, walls, account(host.env)),
  };
}

async function argumentsFor(host: Host, walls: Walls, account: string): Promise<string[]> {
  if (findFlag(host.args, '--add-dir'))
    refuseUnboxed('claude --add-dir', "Leave it out, and list the folder under the project's boxWritable.");
  const [given, args] = takeOption(host.args, '--settings');
  const own = given === undefined ? {} : await readOwn(given, host.cwd);
  const folders = host.trusted ? [host.cwd, host.project].map((folder) => path.join(folder, '.claude')) : [];
  const files = [
    path.join(account, 'settings.json'),
    ...folders.flatMap((folder) => ['settings.json', 'settings.local.json'].map((name) => path.join(folder, name))),
  ];
  const sources = new Map([
    ['--settings', own],
    ...files.map((file) => [tildify(file), readOwnSettings(file)] as const),
  ]);

  const widened: string[] = [];
  for (const [source, settings] of sources) {
    const refuse = (key: string): never =>
      refuseUnboxed(`${key} in ${source}`, 'Remove it there, or run without a box.');
    for (const key of OPENINGS) if (listAt(settings, `sandbox.${key}`).length > 0) refuse(`sandbox.${key}`);
    for (const folder of writableBy(settings, host.cwd).filter((each) => accessTo(walls, each) !== 'write')) {
      if (pathsWith(walls, 'write').some((open) => isWithin(open, folder))) refuse(`Writing in ${tildify(folder)}`);
      widened.push(folder);
    }
  }

  const theirs = objectOf(own.sandbox);
  const opened = [...walls].filter(([file, to]) => to !== 'none' && accessTo(walls, path.dirname(file)) === 'none');
  const readOnly = pathsWith(walls, 'read').filter((file) => accessTo(walls, path.dirname(file)) === 'write');
  const sandbox = {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    // By default a sandbox also ends Claude's own questions about commands.
    autoAllowBashIfSandboxed: theirs.autoAllowBashIfSandboxed === true,
    enableWeakerNestedSandbox: false,
    enableWeakerNetworkIsolation: false,
    network: { allowedDomains: [], deniedDomains: ['*'], allowLocalBinding: false, allowAllUnixSockets: false },
    filesystem: {
      disabled: false,
      allowWrite: pathsWith(walls, 'write'),
      denyWrite: [...readOnly, ...widened, ...listAt(theirs, 'filesystem.denyWrite')],
      denyRead: [...pathsWith(walls, 'none'), ...listAt(theirs, 'filesystem.denyRead')],
      allowRead: opened.map(([file]) => file),
    },
  };
  return ['--settings', JSON.stringify({ ...own, sandbox }), ...args];
}

/** The folders that these settings would let a sandboxed command write in. */
function writableBy(settings: Fields, cwd: string): string[] {
  const rules = listAt(settings, 'permissions.allow').flatMap(
    (rule) => /^(?:Edit|Write)\((~\/.*|\/\/.*|\.\..*)\)$/.exec(rule)?.[1] ?? [],
  );
  const listed = ['permissions.additionalDirectories', 'sandbox.filesystem.allowWrite'].flatMap((key) =>
    listAt(settings, key),
  );
  return [...rules, ...listed].map((written) =>
    realPath(path.resolve(cwd, expandHome(written.replace(/[^/]*[*?].*/, '')))),
  );
}

function listAt(settings: Fields, key: string): string[] {
  return listOf(key.split('.').reduce<unknown>((value, part) => objectOf(value)[part], settings)).map(textOf);
}
