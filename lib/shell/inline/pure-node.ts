import type { Invocation } from '../invocation.ts';
import { literal } from '../value.ts';

const STRING = String.raw`(?:'[\w@./:-]+'|"[\w@./:-]+")`;
const DATA = String.raw`process\.(?:versions?|platform|arch)|require\((${STRING})\)`;
const FIELD = String.raw`\??\.[A-Za-z]\w*|\[(?:\d+|${STRING})\]`;
const PRINTS_FIELD = new RegExp(
  String.raw`^(?:(?:console\.log|JSON\.stringify|Object\.keys)\()*(?:${DATA})(?:${FIELD})*(?:, ?null, ?\d|\))*;?$`,
);

/** Whether JavaScript provably only prints a field of a JSON file, or Node's version. */
export function isPureNode(run: Invocation, source: string): boolean {
  const match = source.length < 300 ? PRINTS_FIELD.exec(source.trim()) : null;
  const file = match?.[1]?.slice(1, -1);
  if (file === undefined) return match !== null;
  // For anything but a plain file of that name, `require` may find code.
  const place = /^\.{0,2}\/.*\.json$/.test(file) ? run.path(literal(file)) : undefined;
  return place !== undefined && run.line.world.files.kind(place) === 'file';
}
