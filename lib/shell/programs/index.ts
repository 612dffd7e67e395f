import type { Program } from '../invocation.ts';
import { list } from '../options.ts';
import { ARCHIVE_PROGRAMS } from './archives.ts';
import { BUILTIN_PROGRAMS } from './builtins.ts';
import { DATABASE_PROGRAMS } from './databases.ts';
import { FILE_PROGRAMS } from './files.ts';
import { FIND_PROGRAMS } from './find.ts';
import { FORGE_PROGRAMS } from './forge.ts';
import { GIT_PROGRAMS } from './git/index.ts';
import { HTTP_PROGRAMS } from './http.ts';
import { INTERPRETER_PROGRAMS } from './interpreters.ts';
import { OUTPUT_PROGRAMS } from './outputs.ts';
import { READER_PROGRAMS } from './readers.ts';
import { REMOTE_PROGRAMS } from './remote.ts';
import { SHELL_PROGRAMS } from './shells.ts';
import { TEXT_PROGRAMS } from './text.ts';
import { TORI_PROGRAMS } from './tori.ts';
import { WRAPPER_PROGRAMS } from './wrappers.ts';

const VARIANT =
  /^(?:(python|pypy|pip|perl|ruby|php|lua|node|bash)[\d.]+|g(rm|cp|mv|ln|sed|find|xargs|tar|dd|chmod|chown|shred|truncate|sort|grep|make)|(mkfs|newfs)[._].*)$/;

let programs: Map<string, Program> | undefined;

/** The code that knows a program. A version (`python3.12`) or GNU's prefix on a Mac (`gsed`) makes no difference. */
export function findProgram(name: string): Program | undefined {
  programs ??= new Map(
    [
      READER_PROGRAMS,
      BUILTIN_PROGRAMS,
      SHELL_PROGRAMS,
      WRAPPER_PROGRAMS,
      ARCHIVE_PROGRAMS,
      DATABASE_PROGRAMS,
      FILE_PROGRAMS,
      FIND_PROGRAMS,
      FORGE_PROGRAMS,
      HTTP_PROGRAMS,
      INTERPRETER_PROGRAMS,
      OUTPUT_PROGRAMS,
      REMOTE_PROGRAMS,
      TEXT_PROGRAMS,
      TORI_PROGRAMS,
      GIT_PROGRAMS,
    ]
      .flatMap((table) => Object.entries(table))
      .flatMap(([names, program]) => list(names).map((each) => [each, program] as const)),
  );
  return programs.get(name) ?? programs.get(plainName(name));
}

export function plainName(name: string): string {
  return name.replace(VARIANT, '$1$2$3');
}
