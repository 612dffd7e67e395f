// What may be written and read in a box. Every kind of box is built from this one map.
import { existsSync } from 'node:fs';
import path from 'node:path';

export type Access = 'write' | 'read' | 'none';

/** Real paths that exist. The deepest one that holds a path decides, and anything else can only be read. */
export type Walls = ReadonlyMap<string, Access>;

export function accessTo(walls: Walls, file: string): Access {
  return walls.get(file) ?? (file === '/' ? 'read' : accessTo(walls, path.dirname(file)));
}

export function pathsWith(walls: Walls, access: Access): string[] {
  return [...walls].flatMap(([file, given]) => (given === access ? file : []));
}

/**
 * Keeps the wishes that change something, outermost first. A path that does not exist is left out, since a sandbox
 * would make a placeholder for it.
 */
export function buildWalls(wishes: Walls): Walls {
  const walls = new Map<string, Access>();
  for (const [file, access] of [...wishes].sort(([a], [b]) => a.length - b.length)) {
    const around = accessTo(walls, file);
    if (access === around || !existsSync(file)) continue;
    if (around === 'write') pin(walls, path.dirname(file));
    walls.set(file, access);
  }
  return walls;
}

/** A folder with a wall of its own cannot be renamed, which would carry what it guards out of the way. */
function pin(walls: Map<string, Access>, folder: string): void {
  if (walls.has(folder)) return;
  pin(walls, path.dirname(folder));
  walls.set(folder, 'write');
}
