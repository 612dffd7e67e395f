// Programs that tori does not otherwise follow, but whose arguments plainly name what they write or remove.
import { liesOutside } from '../effects/places.ts';
import type { Invocation, Program } from '../invocation.ts';
import { slice } from '../value.ts';

const OUTPUT_OPTION = /^(-o|--out(put)?(-?(file|dir))?)(=|$)/i;

/** Compilers and converters name their output alike. In the project a snapshot covers it, so only paths outside it count. */
export function judgeOutputOption(run: Invocation): void {
  for (const [at, arg] of run.args.entries()) {
    const option = OUTPUT_OPTION.exec(arg.text)?.[0];
    const file = option?.endsWith('=') ? slice(arg, option.length) : option ? run.args[at + 1] : undefined;
    if (file && /^(\.\.)?\//.test(file.text) && liesOutside(file, run)) run.change(file, 'overwrite');
  }
}

export const OUTPUT_PROGRAMS: Record<string, Program> = {
  'ssh-keygen'(run) {
    const options = run.options('f= t= b= C= N= P= F= R= E=');
    if (options.has('l', 'y', 'e', 'F', 'B', 'L', 'Y')) return;
    for (const file of options.values('f')) run.change(file, 'overwrite');
  },
  openssl(run) {
    for (const [at, file] of run.args.entries())
      if (/^-(key)?out$/.test(run.args[at - 1]?.text ?? '')) run.change(file, 'overwrite');
  },
  ffmpeg(run) {
    const file = run.args.at(-1);
    if (file && /\.\w+$/.test(file.text) && run.args.at(-2)?.text !== '-i') run.change(file, 'overwrite');
  },
  'pg_dump pg_dumpall'(run) {
    for (const file of run.options('f|file= d= h= p= U= F= t= n=').values('f')) run.change(file, 'overwrite');
  },
  fallocate(run) {
    for (const file of run.options('l|length= o|offset=').operands) run.change(file, 'edit');
  },
  'cmake gio'(run) {
    const at = run.args.findIndex(({ text }) => text === '-E');
    const [verb, ...files] = run.name === 'gio' || at >= 0 ? run.args.slice(at + 1) : [];
    if (!/^(rm|remove(_directory)?|trash)$/.test(verb?.text ?? '')) return;
    for (const file of files) if (!file.text.startsWith('-')) run.change(file, 'remove-tree');
  },
  wipe(run) {
    for (const file of run.options('').operands) run.change(file, 'remove-tree');
  },
  rename(run) {
    const options = run.options('n|no-act|nono');
    const [expression, ...rest] = options.operands;
    // Perl's takes one expression, and util-linux's two words.
    const files = rest.slice(/^(s|y|tr)\W/.test(expression?.text ?? '') ? 0 : 1);
    if (!options.has('n')) for (const file of files) run.change(file, 'edit');
  },
};
