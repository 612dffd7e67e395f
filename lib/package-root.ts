import path from 'node:path';
import { fileURLToPath } from 'node:url';

/** Where tori is installed. This file is one folder down both as source (lib/) and bundled (dist/). */
export const packageRoot: string = path.dirname(path.dirname(fileURLToPath(import.meta.url)));

/** A file that ships with tori, such as `hooks/relay.sh` or `dist/tori.cjs`. */
export function packageFile(file: string): string {
  return path.join(packageRoot, file);
}
