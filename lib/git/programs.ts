// Every setting by which a repository can name a program for git to run, and what to say in its place.
import type { Setting } from './config-syntax.ts';

export interface ProgramRule {
  /** Its first group is the name that the repository chose, if any. */
  key: RegExp;
  what: string;
  /** Values that name no program. */
  harmless?: RegExp;
  /** The value to put in its place when the person's own config has none. Absent where git ignores a later value. */
  neutral?: string;
  /** Other settings to put back to the person's value, or else to the one given. */
  reset?(name: string): Record<string, string>;
  /** Transports to close, for a setting that cannot be overridden. */
  closes?(value: string): string[];
}

const BOOLEAN = /^(true|false|yes|no|on|off|[01]?)$/i;
const PLAIN_NAME = /^[\w.-]*$/;
const EDITOR = '${VISUAL:-${EDITOR:-vi}}';
const DIFF = `sh -c 'diff -u -L "a/$1" -L "b/$1" -- "$2" "$5"; exit 0' diff`;
const REFUSAL =
  "echo 'tori: this folder chose that program, and is not trusted. The person can run tori trust.' >&2; exit 1; :";
const UNSIGNED = (): Record<string, string> => ({
  'commit.gpgsign': 'false',
  'tag.gpgsign': 'false',
  'log.showsignature': 'false',
  'gpg.format': 'openpgp',
});

export const CREDENTIAL_HELPER: RegExp = /^credential\.(?:.*\.)?helper$/s;
export const GC_HOOK = 'gc.recentobjectshook';

const RULES: ProgramRule[] = [
  { key: /^core\.fsmonitor$/, what: 'file monitor', harmless: BOOLEAN, neutral: 'false' },
  { key: /^core\.pager$/, what: 'pager', neutral: 'cat' },
  { key: /^pager\.(.*)$/s, what: 'pager', harmless: BOOLEAN, neutral: 'false' },
  { key: /^core\.editor$/, what: 'editor', neutral: EDITOR },
  { key: /^sequence\.editor$/, what: 'rebase editor', neutral: `sh -c 'eval "$(git var GIT_EDITOR)" \\"\\$0\\"'` },
  { key: /^core\.sshcommand$/, what: 'ssh command', neutral: '"${GIT_SSH:-ssh}"' },
  { key: /^core\.askpass$/, what: 'password prompt', neutral: '' },
  { key: /^core\.alternaterefscommand$/, what: 'alternate refs command', neutral: 'true' },
  { key: /^core\.gitproxy$/, what: 'proxy command', closes: () => ['git'] },
  { key: CREDENTIAL_HELPER, what: 'credential helper', harmless: /^$/ },
  { key: /^gpg\.(?:openpgp\.)?program$/, what: 'signing program', neutral: 'gpg', reset: UNSIGNED },
  { key: /^gpg\.x509\.program$/, what: 'signing program', neutral: 'gpgsm', reset: UNSIGNED },
  { key: /^gpg\.ssh\.program$/, what: 'signing program', neutral: 'ssh-keygen', reset: UNSIGNED },
  { key: /^gpg\.ssh\.defaultkeycommand$/, what: 'signing key command', neutral: 'false', reset: UNSIGNED },
  { key: /^interactive\.difffilter$/, what: 'diff filter', neutral: 'cat' },
  {
    key: /^filter\.(.*)\.(?:clean|smudge|process)$/s,
    what: 'filter',
    // What `git lfs install --local` writes. Without it, large files would be committed whole.
    harmless: /^git-lfs (filter-process( --skip)?|(clean|smudge( --skip)?) -- %f)$/,
    neutral: '',
    reset: (name) => ({ [`filter.${name}.required`]: 'false' }),
  },
  { key: /^diff\.(.*)\.textconv$/s, what: 'diff converter', neutral: 'cat' },
  { key: /^diff\.(?:external|(.*)\.command)$/s, what: 'diff program', neutral: DIFF },
  { key: /^merge\.(.*)\.driver$/s, what: 'merge driver', neutral: 'git merge-file %A %O %B' },
  { key: /^hook\.(.*)\.command$/s, what: 'hook', neutral: 'true' },
  { key: /^alias\.(.*?)(?:\.command)?$/s, what: 'alias', neutral: `!${REFUSAL}` },
  { key: /^submodule\.(.*)\.update$/s, what: 'submodule update command', harmless: PLAIN_NAME, neutral: 'checkout' },
  { key: /^trailer\.(.*)\.(?:cmd|command)$/s, what: 'trailer command', neutral: 'true' },
  { key: /^(?:difftool|mergetool|man|browser|guitool)\.(.*)\.cmd$/s, what: 'tool', neutral: REFUSAL },
  { key: /^(?:difftool|mergetool|man|browser)\.(.*)\.path$/s, what: 'tool', neutral: 'false' },
  // Git makes a file name out of each of these, so a value with a slash in it leads anywhere.
  { key: /^(?:diff|merge)\.(?:gui)?tool$/, what: 'tool', harmless: PLAIN_NAME, neutral: 'vimdiff' },
  { key: /^pull\.twohead$/, what: 'merge strategy', harmless: PLAIN_NAME, neutral: 'ort' },
  { key: /^pull\.octopus$/, what: 'merge strategy', harmless: PLAIN_NAME, neutral: 'octopus' },
  { key: /^remote\.(.*)\.vcs$/s, what: 'remote helper', closes: (helper) => [helper] },
  { key: /^tar\.(?:tgz|tar\.gz)\.command$/, what: 'archive command', neutral: 'gzip -cn' },
  { key: /^tar\.(.*)\.command$/s, what: 'archive command', neutral: REFUSAL },
  { key: /^lfs\.extension\.(.*)\.(?:clean|smudge)$/is, what: 'LFS extension', neutral: 'cat' },
  { key: /^lfs\.customtransfer\.(.*)\.path$/is, what: 'LFS transfer agent', neutral: 'false' },
  { key: /^lfs\.customtransfer\.(.*)\.args$/is, what: 'LFS transfer agent', neutral: '' },
  { key: /^sendemail\.(?:.*\.)?(?:to|cc|header|sendmail)cmd$/s, what: 'mail command', neutral: 'false' },
  { key: /^sendemail\.(?:.*\.)?smtpserver$/s, what: 'mail command', harmless: PLAIN_NAME, neutral: '' },
  { key: /^svn\.authorsprog$/, what: 'author program', neutral: 'false' },
  { key: /^imap\.tunnel$/, what: 'mail command', neutral: 'false' },
  { key: /^instaweb\.(?:httpd|browser|modulepath|gitwebdir)$/, what: 'web server', neutral: 'false' },
  { key: /^init\.templatedir$/, what: 'hook templates', neutral: '' },
  { key: /^remote\.(.*)\.(?:upload|receive)pack$/s, what: 'transfer command', closes: () => ['file', 'ssh'] },
  { key: /^(?:remote\.(.*)\.(?:push)?url)$/s, what: 'remote', harmless: /^(?!ext::)/, closes: () => ['ext'] },
  {
    key: /^protocol\.(?:ext\.)?allow$/,
    what: 'permission for ext:: remotes',
    harmless: /^never$/,
    closes: () => ['ext'],
  },
  { key: /^gc\.recentobjectshook$/, what: 'clean-up hook' },
];

// Nearly every key of an ordinary clone is passed over by this one test.
const ANY = new RegExp(RULES.map(({ key }) => key.source).join('|'), 'is');

/** The rule under which a setting names a program, with the name that the repository chose for it. */
export function programIn({ key, value }: Setting): { rule: ProgramRule; name: string } | undefined {
  const rule = ANY.test(key) ? RULES.find((each) => each.key.test(key)) : undefined;
  if (!rule || rule.harmless?.test(value ?? '')) return undefined;
  return { rule, name: rule.key.exec(key)?.[1] ?? '' };
}
