import type { FileView, Surroundings } from './facts.ts';

/** On a Mac only the system can say in which letter case a name is stored. */
const FOLDS_CASE = process.platform === 'darwin';

/** The surroundings for one analysis, which asks the disk each question once. Nothing outlives it, so no change is missed. */
export function glance(world: Surroundings): Surroundings {
  return { ...world, files: glanceAtFiles(world.files), isTrusted: once((folder) => world.isTrusted(folder)) };
}

function glanceAtFiles(files: FileView): FileView {
  const kind = once((file) => files.kind(file));
  const resolve = once((file) => files.real(file));
  // A linker's hundreds of arguments lie in a few folders, so links are followed once for each folder.
  const real = (file: string): string => {
    const cut = file.lastIndexOf('/');
    const isPlain = cut > 0 && !/\/\.{0,2}$/.test(file) && (FOLDS_CASE ? !kind(file) : kind(file) !== 'link');
    if (!isPlain) return resolve(file);
    const folder = resolve(file.slice(0, cut));
    return (folder === '/' ? '' : folder) + file.slice(cut);
  };
  return { kind, real, list: once((folder) => files.list(folder)) };
}

function once<Answer>(ask: (file: string) => Answer): (file: string) => Answer {
  const answers = new Map<string, Answer>();
  return (file) => {
    if (!answers.has(file)) answers.set(file, ask(file));
    return answers.get(file) as Answer;
  };
}
