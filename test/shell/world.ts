// A made-up machine for the analysis to look at. Nothing here is ever run.
import path from 'node:path';
import { analyseCommand } from '../../lib/shell/analyse.ts';

export const HOME = '/home/me';
export const PROJECT = `${HOME}/code/app`;

const FILES = [
  ...['a.txt', '.env', 'Makefile', 'src/app.ts', 'src/[id].ts', 'docs/guide.md', 'node_modules/x/index.js']
    .concat('.git/HEAD', '.git/index', '.git/hooks/pre-commit', '.git/objects/ab', 'shop/.git/HEAD', 'shop/a.js')
    .concat('.agent/settings.json', '.github/ci.yml')
    .map((name) => `${PROJECT}/${name}`),
  ...['.zshrc', '.ssh/id_rsa', '.config/tori/policy.yaml', '.local/state/tori/snapshots/1', 'code/other/.git/HEAD'].map(
    (name) => `${HOME}/${name}`,
  ),
  '/etc/hosts',
  '/usr/bin/git',
  '/root/.pyenv/.git/HEAD',
  '/tmp/scratch/.git/HEAD',
  '/tmp/notes/a.txt',
];

const LINKS = {
  [`${PROJECT}/settings-link`]: `${PROJECT}/.agent/settings.json`,
  [`${PROJECT}/home-link`]: HOME,
  [`${PROJECT}/policy-link`]: `${HOME}/.config/tori/policy.yaml`,
};

const ALL = [...FILES, ...Object.keys(LINKS)];

function real(file) {
  return file.split('/').reduce((folder, name) => {
    const next = path.join(folder, name);
    return LINKS[next] ?? next;
  }, '/');
}

function list(folder) {
  const prefix = path.join(real(folder), '/');
  return [
    ...new Set(ALL.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length).split('/')[0])),
  ];
}

function kind(file) {
  if (!file.startsWith('/')) return undefined;
  const place = path.join(real(path.dirname(file)), path.basename(file));
  if (place in LINKS) return 'link';
  return FILES.includes(place) ? 'file' : list(place).length > 0 ? 'folder' : undefined;
}

export function world(changes = {}) {
  return {
    cwd: PROJECT,
    home: HOME,
    project: PROJECT,
    temp: ['/tmp'],
    env: { PATH: '/usr/bin', GITHUB_TOKEN: 'not-a-real-token' },
    toriPaths: [`${HOME}/.config/tori`, `${HOME}/.local/state/tori`],
    privatePaths: [`${HOME}/.local/state/tori/snapshots`],
    files: { kind, real, list },
    isAgentSettings: (file) => file.endsWith('/.agent/settings.json'),
    isSecret: (file) => /\/(\.env|id_rsa)$/.test(file),
    isTrusted: (folder) => folder.startsWith(PROJECT) && !folder.startsWith(`${PROJECT}/shop`),
    ...changes,
  };
}

export const UNTRUSTED = { isTrusted: () => false };

export const steps = (command, changes = {}) => analyseCommand(command, world(changes)).steps;

export const hazards = (command, changes = {}) => steps(command, changes).flatMap((step) => step.hazards);

export const ids = (command, changes = {}) => [...new Set(hazards(command, changes).map(({ id }) => id))];

/** The hazards that interrupt a session under --auto. */
export const stops = (command, changes = {}) => [
  ...new Set(hazards(command, changes).flatMap(({ id, severity }) => (severity === 'undoable' ? [] : [id]))),
];

export const classOf = (command, changes = {}) =>
  ['exec', 'write', 'net', 'read'].find((kind) => steps(command, changes).some((step) => step.class === kind));

/** One case a line. */
export const lines = (text) => text.trim().split(/\n\s*/);
