// Programs that only read, and the options that make one of them write or run something.
import { judgePrivateTree } from '../effects/private.ts';
import type { Invocation, Program } from '../invocation.ts';
import { runScript } from '../nested.ts';
import { list } from '../options.ts';
import { concat, isKnown, literal, texts, unknown, type Value } from '../value.ts';

interface Reader {
  /** Its other options that take a value. */
  options?: string;
  /** Options whose value is a file that it writes. */
  writes?: string;
  /** Options whose value is a command that it runs. */
  runs?: string;
  /** Other options with which it is no reader. */
  acts?: string;
  /** The operand that it writes, counted from 0. */
  output?: number;
  /** It prints some of the lines that it is given, unchanged. */
  filters?: boolean;
}

const PLAIN = `tac nl rev dir vdir eza exa lsd stat du df paste join comm diff diff3 cmp colordiff tr fold fmt expand
  unexpand column od hexdump strings md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum shasum cksum sum
  zcat gzcat bzcat xzcat zstdcat zgrep zipinfo jq readlink whereis type whatis apropos true false : test [ sleep wait yes
  break continue jobs dirs umask ulimit getopts help expr factor numfmt cal uname groups logname tty locale
  uptime free vmstat iostat ps pgrep pidof pstree lsof w who last lscpu lsblk lsusb lspci findmnt netstat getconf getent
  sw_vers system_profiler vm_stat mdfind mdls locate nm objdump readelf otool size tokei look pr tsort clear tput
  shellcheck base32 basenc bc hadolint yamllint`;

/** They print a number or a name, which cannot be taken for an option. */
const PRINTS_PLAIN = 'wc seq id whoami nproc uuidgen';

const READERS: Record<string, Reader> = {
  'head tail': { filters: true },
  sort: { options: 'k|key= t= S= T=', writes: 'o|output=', runs: 'compress-program=', filters: true },
  uniq: { options: 'f|skip-fields= s|skip-chars= w|check-chars=', output: 1, filters: true },
  shuf: { options: 'n= i=', writes: 'o|output=', filters: true },
  xxd: { options: 'l= s= c= g= o= n=', output: 1 },
  'json.tool': { options: 'indent=', output: 1 },
  stty: { acts: 'F|f|file=' },
  tree: { options: 'L= I= P=', writes: 'o=', acts: 'R' },
  iconv: { options: 'f= t=', writes: 'o|output=' },
  file: { options: 'm= f= e= F= P=', acts: 'C|compile' },
  'less more': { options: 'p= P= x=', writes: 'o|O|log-file=' },
  'bat batcat': { runs: 'pager=' },
  man: { runs: 'P|pager=', acts: 'H|html C|config-file' },
  hash: { acts: 'p' },
  history: { acts: 'c d w a' },
  ss: { acts: 'K|kill D|diag' },
  dmesg: { acts: 'c|read-clear C|clear n D E' },
  journalctl: { acts: 'vacuum-size vacuum-time vacuum-files rotate flush sync setup-keys update-catalog' },
  xmllint: { writes: 'o|output=', acts: 'shell' },
  cloc: { writes: 'out= report-file=', acts: 'extract-with sql strip-comments' },
};

const SEARCH_OPTIONS = `e|regexp= f|file= A|after-context= B|before-context= C|context= m|max-count= g|glob= iglob= t|type=
  include= exclude= exclude-dir= exclude-from= ignore-file= r|R|recursive l|files-with-matches pre= hostname-bin= pager=`;

/** An unknown word could be any option, so a program with dangerous ones is no longer provably a reader. */
export function couldBeOption(args: readonly Value[]): boolean {
  const end = args.findIndex(({ text }) => text === '--');
  return args
    .slice(0, end < 0 ? undefined : end)
    .some(
      ({ text, gap, plain, rooted }) =>
        gap !== undefined && !plain && !rooted && /^(-[^=]*)?$/.test(text.slice(0, gap)),
    );
}

function reader({ options = '', writes = '', runs = '', acts = '', output, filters }: Reader): Program {
  const keys = (spec: string): string[] => list(spec).map((entry) => entry.split(/[|=]/, 1)[0] ?? '');
  return (run) => {
    const given = run.options(`${options} ${writes} ${runs} ${acts}`);
    const outputs = [...given.values(...keys(writes)), ...(output ? given.operands.slice(output, output + 1) : [])];
    for (const file of outputs) if (file.text !== '-') run.change(file, 'overwrite');
    for (const code of given.values(...keys(runs))) run.absorb(() => runScript(run, code));
    const isRisky = Boolean(writes + runs + acts) && couldBeOption(run.args);
    const startsCommand = /^(less|more)$/.test(run.name) && run.args.some(({ text }) => /^\+.*[!|]/.test(text));
    run.is(isRisky || startsCommand || given.has(...keys(runs), ...keys(acts)) ? 'exec' : 'read');
    if (filters) passItems(run);
    const cutsLines = /^(-n ?|-)\d+$|^$/.test(texts(run.args).join(' '));
    if (filters && cutsLines && run.context.input?.numbered) run.output = { ...run.output, numbered: true };
  };
}

/** Some lines of a list of paths are still paths from that list. */
function passItems(run: Invocation, narrows = false): void {
  const { input } = run.context;
  if (input?.plain) run.output = { ...run.output, plain: true };
  if (!input?.items) return;
  const items = input.items.map((item): Value =>
    narrows && item.listed === 'all' ? { ...item, listed: 'some' } : item,
  );
  run.output = { ...run.output, items };
}

const search: Program = (run) => {
  const options = run.options(SEARCH_OPTIONS);
  const isGrep = run.name.endsWith('grep');
  const paths = options.operands.slice(options.has('e', 'f', 'files') ? 0 : 1);
  // The pattern is no path, so searching for `.env` names no secret.
  const patterns = [...options.values('e'), ...options.operands.slice(0, options.operands.length - paths.length)];
  for (const { text } of [...patterns, ...options.values('exclude', 'exclude-dir')]) {
    const index = run.step.named.findIndex(({ word }) => word === text);
    if (index >= 0) run.step.named.splice(index, 1);
  }
  for (const code of options.values('pre', 'hostname-bin', 'pager')) run.absorb(() => runScript(run, code));
  run.is(options.has('pre', 'hostname-bin', 'pager') || (!isGrep && couldBeOption(run.args)) ? 'exec' : 'read');
  const roots = paths.length > 0 || run.context.input ? paths : [literal('.')];
  if (options.has('r') || (!isGrep && options.has('hidden', 'u')))
    for (const root of roots) judgePrivateTree(run, root);
  const listed = run.name === 'rg' && !options.has('hidden', '.', 'u', 'unrestricted', 'g', 'iglob') ? 'work' : 'some';
  const [only, ...others] = paths;
  const isOneFile = !only ? isGrep : others.length === 0 && run.line.world.files.kind(run.path(only) ?? '/') === 'file';
  const flags = run.args.filter(({ text }) => text.startsWith('-'));
  if (options.has('l', 'files')) run.output = { ...unknown(), items: roots.map((root) => listedUnder(root, listed)) };
  else if (
    options.has('n') &&
    isOneFile &&
    !couldBeOption(run.args) &&
    flags.every(({ text }) => /^-[nEFPiwxe]*(m\d*)?$/.test(text))
  )
    run.output = { ...run.output, numbered: true };
  else if (paths.length === 0 && !options.has('o')) passItems(run, true);
};

/** A stand-in for the paths that a program finds under a folder. */
export function listedUnder(root: Value, listed: Value['listed'], names?: string[]): Value {
  return { ...concat([root, { ...unknown(), listed }], root.text.endsWith('/') ? '' : '/'), names };
}

const cat: Program = (run) => {
  const { operands } = run.options('');
  run.is('read');
  if (run.args.length > operands.length) return;
  run.output = concat((operands.length > 0 ? operands : [literal('-')]).map((file) => run.contents(file)));
};

const ls: Program = (run) => {
  const options = run.options('a|A|f|all|almost-all');
  const { operands } = options;
  run.is('read');
  if (options.has('l', 'R')) return;
  const patterns = options.has('a') ? ['./*', './.*'] : ['./*'];
  if (operands.length === 0) run.output = { ...unknown(), items: patterns.map((text) => ({ text, glob: true })) };
  else if (operands.every((operand) => operand.glob)) run.output = { ...unknown(), items: operands };
};

const cut: Program = (run) => {
  const options = run.options('d|delimiter= f|fields=');
  run.is('read');
  const takesFirst = options.value('d')?.text === ':' && options.value('f')?.text === '1' && !options.has('complement');
  if (takesFirst && options.operands.length === 0 && run.context.input?.numbered)
    run.output = { ...run.output, plain: true };
};

const base64: Program = (run) => {
  const options = run.options('d|D|decode w|wrap= i|input= o|output=');
  const input = run.contents(options.operands[0] ?? options.value('i') ?? literal('-'));
  for (const file of options.values('o')) run.change(file, 'overwrite');
  run.is('read');
  if (options.has('d') && isKnown(input)) run.output = { ...input, text: Buffer.from(input.text, 'base64').toString() };
};

const date: Program = (run) => {
  const options = run.options('d|date= r|reference= f|file= v= s|set= I|iso-8601?');
  const sets = options.has('s') || (!options.has('j') && options.operands.some(({ text }) => !text.startsWith('+')));
  run.is(sets ? 'exec' : 'read');
  run.output = { ...unknown(), plain: true };
};

export const READER_PROGRAMS: Record<string, Program> = {
  [PLAIN]: (run) => run.is('read'),
  [PRINTS_PLAIN](run) {
    run.is('read');
    run.output = { ...unknown(), plain: true };
  },
  ...Object.fromEntries(Object.entries(READERS).map(([names, entry]) => [names, reader(entry)])),
  'grep egrep fgrep rg ag ack': search,
  cat,
  cut,
  ls,
  base64,
  date,
};
