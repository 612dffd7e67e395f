// The logins in the home folder, and the sockets that act with the person's authority.
import { homedir } from 'node:os';
import path from 'node:path';
import type { Environment } from '../agents/adapter.ts';
import { namesIn, statOf } from '../files.ts';
import { HOME_SECRETS } from '../secrets/files.ts';

/** Hidden whole, since they hold more than the secret list knows by name. */
const STORES = [
  ...['.ssh', '.gnupg', '.kube', '.azure', '.oci', '.config/gcloud', '.config/op', '.password-store'],
  ...['.local/share/keyrings', '.local/share/kwalletd', '.mozilla', '.config/google-chrome', '.config/chromium'],
  ...['.config/github-copilot', '.config/configstore', '.config/netlify', '.config/.wrangler', '.wrangler', '.fly'],
  ...['.local/share/com.vercel.cli', '.gradle/gradle.properties', '.cache/git/credential', '.git-credential-cache'],
];
const MOVED_BY = [
  'KUBECONFIG',
  'AWS_SHARED_CREDENTIALS_FILE',
  'GOOGLE_APPLICATION_CREDENTIALS',
  'GH_CONFIG_DIR',
  'GNUPGHOME',
];
const DAEMONS = ['/run/docker.sock', '/var/run/docker.sock', '/run/podman', '/run/containerd', '/run/dbus'];

export function homeCredentials(env: Environment, isSecret: (file: string) => boolean): string[] {
  const home = homedir();
  const config = env.XDG_CONFIG_HOME || path.join(home, '.config');
  const inside = (folder: string): string[] => namesIn(folder).map((name) => path.join(folder, name));
  const top = inside(home);
  const tools = [...top.filter((file) => path.basename(file).startsWith('.')), ...inside(config)];
  const known = [...STORES, ...HOME_SECRETS].flatMap((name) => [
    path.resolve(home, name),
    ...(name.startsWith('.config/') ? [path.resolve(config, name.slice('.config/'.length))] : []),
  ]);
  return [
    ...known,
    ...[...top, ...tools.flatMap(inside)].filter((file) => isSecret(file) && statOf(file)?.isFile()),
    ...MOVED_BY.flatMap((name) => env[name]?.split(':') ?? []),
  ].filter((file) => path.isAbsolute(file));
}

/** Through any of these a program could have another, outside the box, act for it. */
export function serviceSockets(env: Environment): string[] {
  const user = process.getuid?.();
  return [
    ...DAEMONS,
    `/run/user/${user}`,
    path.join(env.TMUX_TMPDIR || '/tmp', `tmux-${user}`),
    path.join(homedir(), '.docker/run'),
    '/tmp/.X11-unix',
    ...[env.SSH_AUTH_SOCK, env.TMUX?.split(',')[0]].flatMap((file) => (file?.startsWith('/') ? file : [])),
  ];
}
