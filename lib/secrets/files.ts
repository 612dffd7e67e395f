import { homedir } from 'node:os';
import path from 'node:path';

const NAMES = [
  /^\.(env|dev\.vars)($|\.(?!(.*\.)?(example|sample|template)$))/,
  /\.(pem|key|p12|pfx|jks|ppk|kubeconfig)$/,
  /^id_(rsa|dsa|(ed25519|ecdsa)(_sk)?)(\.(bak|backup|old|orig|save|\d+)|~)?$/,
  /^\.?credentials(\.json|\.toml|\.tfrc\.json)?$/,
  /^(\.netrc|\.git-credentials|\.pypirc|\.pgpass|\.my\.cnf|\.s3cfg|\.vault-token|kubeconfig)$/,
  /^(\.boto|\.dockercfg|\.htpasswd|\.terraformrc|application_default_credentials\.json|oauth_creds\.json)$/,
];
const SYSTEM_FILES = /^(\/private)?\/etc\/(g?shadow|kubernetes\/[^/]+\.conf|rancher\/k3s\/k3s\.yaml)$/;
/** A tool's login in its own folder under the home folder. */
const HOME_LOGIN = /^\.[^/]+(\/[^/]+){0,2}\/auth\.json$/;

/** Under the home folder, in lower case. A name that ends in `/` is a folder, and everything in it counts. */
export const HOME_SECRETS: string[] = [
  '.aws/',
  '.config/gh/',
  '.kube/config',
  '.docker/config.json',
  '.config/gcloud/credentials.db',
  '.config/gcloud/access_tokens.db',
  '.config/gcloud/legacy_credentials/',
  '.config/glab-cli/config.yml',
  '.config/hub',
  '.config/rclone/rclone.conf',
  '.config/doctl/config.yaml',
  '.config/sops/age/keys.txt',
  '.azure/accesstokens.json',
  '.azure/msal_token_cache.json',
  '.m2/settings.xml',
  '.cache/huggingface/token',
  'library/keychains/',
  '.gnupg/secring.gpg',
  '.gnupg/private-keys-v1.d/',
];

/**
 * Whether an absolute path is on the secret list or matches one of the person's `patterns`. It looks at no file.
 * Letter case is ignored, as macOS ignores it.
 */
export function isSecretFile(file: string, patterns: string[]): boolean {
  const lower = file.toLowerCase();
  const name = path.basename(lower);
  const home = homedir().replace(/\/*$/, '/').toLowerCase();
  return (
    NAMES.some((known) => known.test(name)) ||
    SYSTEM_FILES.test(lower) ||
    (lower.startsWith(home) && isHomeSecret(lower.slice(home.length), name)) ||
    patterns.some((pattern) => compile(pattern.toLowerCase().replace(/^~\//, () => home)).test(lower))
  );
}

/** Whether the file is one of those that are secret only when they hold a token. */
export function mayHoldToken(file: string): boolean {
  return /\/\.(npmrc|yarnrc\.yml)$/i.test(file);
}

function isHomeSecret(relative: string, name: string): boolean {
  if (relative.startsWith('.ssh/')) return !/\.|^(config|known_hosts2?|authorized_keys2?)$/.test(name);
  return (
    HOME_LOGIN.test(relative) ||
    HOME_SECRETS.some((entry) => (entry.endsWith('/') ? relative.startsWith(entry) : relative === entry))
  );
}

const compiled = new Map<string, RegExp>();

/** A pattern with a `/` is a folder: that very one when absolute, else one of that name anywhere. */
function compile(pattern: string): RegExp {
  let matcher = compiled.get(pattern);
  if (!matcher) {
    const source = pattern
      .replace(/^(\.|\*\*)\/|\/+\**$/g, '')
      .replace(/[.+^${}()|[\]\\]/g, '\\$&')
      .replace(/\*+|\?/g, (wildcard) => (wildcard === '?' ? '[^/]' : '[^/]*'));
    matcher = new RegExp(
      `${pattern.startsWith('/') ? '^' : '/'}${source}${pattern.includes('/') ? '(/|$)' : '$'}`,
      'u',
    );
    compiled.set(pattern, matcher);
  }
  return matcher;
}
