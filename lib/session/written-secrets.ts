import { entriesInFile } from '../secrets/extract.ts';
import type { Secrets } from '../secrets/values.ts';
import type { Facts, Surroundings } from '../shell/facts.ts';

/** A command is recorded before it runs, so the values that it puts into a secret file must be known before they are there. */
export function learnWrittenSecrets({ steps }: Facts, { isSecret }: Surroundings, { vault }: Secrets): void {
  const file = steps.flatMap((step) => (step.class === 'write' ? step.named : [])).find(({ path }) => isSecret(path));
  if (!file) return;
  // The other side of a pipe may hold the value. In `s/A=.*/A=new/` it lies between the slashes.
  const words = steps.flatMap((step) => step.words.slice(1)).filter((word) => word.includes('='));
  const lines = words.flatMap((word) => word.split(/^s([/|#,])/.exec(word)?.[1] ?? '\\n'));
  for (const line of lines) vault.add(entriesInFile(file.path, line), file.path);
}
