// Programs that tori does not otherwise follow, but whose arguments plainly name what they write or remove.
import type { Program } from '../invocation.ts';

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
  fallocate(run) {
    for (const file of run.options('l|length= o|offset=').operands) run.change(file, 'edit');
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
