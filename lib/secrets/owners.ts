// Where a secret may go without a question: to the service that issued it, as a login.

/** Services whose domain is not simply the first word of the variable's name and `.com`. */
const SERVICES: [nameOrPrefix: RegExp, domain: string][] = [
  [/^(gh_|gh[pousr]_|github_)/i, 'github.com'],
  [/^(glpat-|gl_)/i, 'gitlab.com'],
  [/^npm_/i, 'npmjs.org'],
  [/^(hf_|huggingface_)/i, 'huggingface.co'],
  [/^(AIza|google_)/i, 'googleapis.com'],
  [/^sentry_/i, 'sentry.io'],
  [/^(lin_api|linear_)/i, 'linear.app'],
];
/** First words that name no company. */
const PLAIN_WORD = /^(api|app|my|db|the|auth|access|secret|private|client|session|jwt|admin|service|test|dev|prod)$/;

/** The host in a URL or in `host/owner/repo`. Any other description is returned as it is. */
export function hostOf(destination: string): string {
  const url = destination.includes('://') ? destination : `https://${destination}`;
  return (URL.canParse(url) && new URL(url).hostname) || destination;
}

export function isLoopback(host: string): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(host);
}

/** Whether the secret with this name or value was issued by the service at `host`. */
export function belongsTo(host: string, name: string, value = ''): boolean {
  const word = /^([a-z\d]+)_/.exec(name.toLowerCase())?.[1];
  const known = SERVICES.find(([pattern]) => pattern.test(value) || pattern.test(name))?.[1];
  const domain = known ?? (word && !PLAIN_WORD.test(word) ? `${word}.com` : undefined);
  return domain !== undefined && ['', 'api.', 'www.', 'uploads.', 'registry.'].some((sub) => host === sub + domain);
}

/** Whether the value is only ever used to log in. In a body it would be published, even by its own service. */
export function isOnlyLogin(text: string, value: string): boolean {
  const login = /((-H|--header)[ =]?["'](authorization: *\w+|[\w-]*(api-key|token):) *|(-u|--user) ["']?([\w.-]*:)?)$/i;
  return text
    .split(value)
    .slice(0, -1)
    .every((before) => login.test(before.slice(-100)));
}
