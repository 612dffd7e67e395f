import path from 'node:path';
import { judgePrivateTree } from '../effects/private.ts';
import type { Invocation, Program } from '../invocation.ts';
import { runScript } from '../nested.ts';
import { Options } from '../options.ts';
import { concat, literal, type Value } from '../value.ts';
import { couldBeOption } from './readers.ts';

const TAR_OPTIONS = `x|extract|get c|create t|list r|append u|update f|file= C|directory= O|to-stdout T|files-from= X= exclude=
  P|absolute-names remove-files delete I|use-compress-program= to-command= checkpoint checkpoint-action= F|info-script=
  rsh-command= strip-components= transform= index-file= volno-file=`;

const tar: Program = (run) => {
  const options = new Options(withDashes(run.args), TAR_OPTIONS);
  const archive = options.value('f') ?? literal('-');
  const folder = options.value('C') ?? literal('.');
  const members = options.operands.map((file) => (file.text.startsWith('/') ? file : concat([folder, file], '/')));
  const commands = options.values('I', 'to-command', 'F', 'rsh-command', 'checkpoint-action');
  for (const code of commands) run.absorb(() => runScript(run, { ...code, text: code.text.replace(/^exec=/, '') }));

  if (options.has('x') && !options.has('O')) {
    unpack(run, folder, members);
    if (options.has('P')) run.flag('unresolved-target', 'absolute names in the archive');
  } else if (options.has('c', 'r', 'u', 'delete')) {
    pack(run, archive, members, options.has('remove-files'));
  }
  const isPlain = commands.length === 0 && !options.has('index-file', 'volno-file') && !archive.text.includes(':');
  run.is(isPlain && !couldBeOption(run.args) ? 'read' : 'exec');
};

/** `tar czf out.tgz` is `tar -c -z -f out.tgz`. */
function withDashes([first, ...rest]: Value[]): Value[] {
  if (!first || !/^[a-zA-Z]+$/.test(first.text)) return first ? [first, ...rest] : [];
  const options = [...first.text].flatMap((letter) => [
    literal(`-${letter}`),
    ...('fCTXI'.includes(letter) ? rest.splice(0, 1) : []),
  ]);
  return [...options, ...rest];
}

function unpack(run: Invocation, folder: Value, members: Value[]): void {
  for (const target of members.length > 0 ? members : [folder]) run.change(target, 'edit');
  const place = run.path(folder);
  if (place) run.line.fetched.push({ folder: place, how: 'unpacked' });
}

function pack(run: Invocation, archive: Value, members: Value[], removes: boolean): void {
  for (const member of members) judgePrivateTree(run, member);
  if (removes) for (const member of members) run.change(member, 'remove-tree');
  if (archive.text === '-') return;
  run.change(archive, 'overwrite');
  run.fill(archive, run.output);
}

const unzip: Program = (run) => {
  const options = run.options('d= P=');
  if (options.has('l', 't', 'p', 'Z', 'v', 'c') && !options.has('T')) return run.is('read');
  unpack(run, options.value('d') ?? literal('.'), []);
  run.is('write');
};

const zip: Program = (run) => {
  const options = run.options('m|move x|exclude= i|include= P= b=');
  const [archive, ...members] = options.operands;
  if (archive) pack(run, archive, members, options.has('m'));
};

const sevenZip: Program = (run) => {
  const options = run.options('o= p?');
  const [verb, archive, ...members] = options.operands;
  if (archive && /^[au]$/.test(verb?.text ?? ''))
    pack(
      run,
      archive,
      members,
      run.args.some(({ text }) => text === '-sdel'),
    );
  if (/^[xe]$/.test(verb?.text ?? '')) unpack(run, options.value('o') ?? literal('.'), []);
};

/** These replace a file by its packed or unpacked twin. */
const compressor: Program = (run) => {
  const options = run.options('c|stdout|to-stdout t|test l|list k|keep r|recursive S|suffix= o= T|threads=');
  const files = options.has('c', 't', 'l') ? [] : options.operands.filter(({ text }) => text !== '-');
  for (const file of files) {
    const twin = /\.(gz|bz2|xz|zst)$/.test(file.text) ? file.text.slice(0, -path.extname(file.text).length) : undefined;
    run.change(file, options.has('k') ? 'create' : options.has('r') ? 'move' : 'edit');
    if (twin) run.change({ ...file, text: twin }, 'overwrite');
  }
  for (const file of options.values('o')) run.change(file, 'overwrite');
  run.is('read');
};

export const ARCHIVE_PROGRAMS: Record<string, Program> = {
  'tar bsdtar': tar,
  '7z 7za 7zz unrar': sevenZip,
  'gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd pigz': compressor,
  unzip,
  zip,
};
