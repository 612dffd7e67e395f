import path from 'node:path';
import { realPath } from '../paths.ts';

/** Where a path's own entry lies: links in its parents are followed, and a final one is not. */
export function placeOf(file: string): string {
  return path.join(realPath(path.dirname(file)), path.basename(file));
}
