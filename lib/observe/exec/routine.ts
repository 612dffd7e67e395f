// A build starts the same few programs again and again. Once the gate has let one by, the receiver lets by its repeats.
import path from 'node:path';
import { cFunction, errno } from '../../libc.ts';
import type { Repeats, Start } from '../hookless/start.ts';
import { AT_FDCWD, ENOENT, ENOTDIR } from './kernel.ts';

/** Where one file name is as good as another to the gate. */
export interface OpenGround {
  /** The project and the temp folders, with links followed. */
  folders: string[];
  /** Matches a working folder and arguments, joined by NULs, that the gate may mind wherever they lie. */
  minded: RegExp;
}

/** So long after a change of policy or trust, a running command's programs meet it. */
const KEEP_MS = 2000;
const MOST_KEPT = 2000;
/** xargs and find give lines of 128 KB, which do not come again. */
const LONGEST_KEY = 4096;
/** To copy this is to copy the hidden files in it, each under its own name. */
const WHOLE_FOLDER = /(^|\/)\.\.?\/*$|\/$/;

export class Routines {
  private readonly known = new Map<string, { repeats: Repeats; at: number }>();

  constructor(private readonly ground: OpenGround) {}

  add(start: Start, repeats: Repeats): void {
    if (this.known.size >= MOST_KEPT) this.known.clear();
    const at = Date.now();
    const key = exactKey(start);
    if (key.length <= LONGEST_KEY) this.known.set(key, { repeats: 'exact', at });
    const wider = repeats === 'sibling' ? siblingKey(start) : repeats !== 'exact' && programKey(start);
    if (wider) this.known.set(wider, { repeats, at });
  }

  has(start: Start): boolean {
    const repeats = this.find(programKey(start)) ?? this.find(siblingKey(start) ?? '');
    const isAlike = repeats && !isMinded(start, this.ground) && (repeats === 'any' || this.staysInside(start));
    return isAlike || this.find(exactKey(start)) !== undefined;
  }

  private find(key: string): Repeats | undefined {
    const found = this.known.get(key);
    return found && Math.abs(Date.now() - found.at) < KEEP_MS ? found.repeats : undefined;
  }

  /** Some file in the working folder counts too, since a program may be given none. */
  private staysInside({ cwd, argv }: Start): boolean {
    const words = argv
      .slice(1)
      .flatMap((word) => (/^--?[\w-]+$/.test(word) ? [] : word.replace(/^(--[\w-]+=|-\w+)/, '')));
    return ['x', ...words].every((word) => {
      if (WHOLE_FOLDER.test(word)) return false;
      const spelled = word.startsWith('/') ? word : `${cwd}/${word}`;
      const place = word.includes('..') ? path.normalize(spelled) : spelled;
      return this.ground.folders.some((folder) => place.startsWith(`${folder}/`)) && !passesLink(spelled);
    });
  }
}

export function isMinded({ cwd, argv }: Start, { minded }: OpenGround): boolean {
  return minded.test(`${cwd}\0${argv.join('\0')}`);
}

/** A shell that is given a line is another program than one that is given a script. */
export function takesLine({ argv }: Start): boolean {
  return /^-[a-z]*c$/.test(argv[1] ?? '');
}

function programKey(start: Start): string {
  return `${start.tag} ${takesLine(start)} ${start.file}`;
}

/** A test runner starts each file of a folder in a process of its own. An installed tool goes by its script's name. */
function siblingKey(start: Start): string | undefined {
  const script = /^([^-].*\/)?\w[\w.-]*\.(?:[cm]?[jt]s|py|rb|pl|sh)$/.exec(start.argv.at(-1) ?? '');
  if (!script || /bin\/|node_modules|tori\./.test(script[0])) return undefined;
  return `sibling ${exactKey({ ...start, argv: [...start.argv.slice(0, -1), script[1] ?? ''] })}`;
}

function exactKey({ tag, file, cwd, argv }: Start): string {
  return `${tag}\0${file}\0${cwd}\0${argv.join('\0')}`;
}

const [OPENAT2, NO_SYMLINKS, ENAMETOOLONG] = [437, 4, 36];
const openat2 = cFunction('long syscall(long, long, const char *, void *, long)');
const how = Uint32Array.of(0, 0, 0, 0, NO_SYMLINKS, 0);
/** Too long to be a file's name, so nothing is ever opened. */
const NO_FILE = 'x'.repeat(256);

function passesLink(file: string): boolean {
  openat2(OPENAT2, AT_FDCWD, `${file}/${NO_FILE}`, how, how.byteLength);
  return ![ENOENT, ENOTDIR, ENAMETOOLONG].includes(errno());
}
