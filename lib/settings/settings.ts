import { ToriError } from '../errors.ts';
import { configPath } from '../paths.ts';
import { SETTINGS } from './keys.ts';
import { keyName, Notes } from './notes.ts';
import { jsonc } from './parsers.cjs';
import { type Content, derived } from './read-file.ts';
import { readShape } from './read-shape.ts';
import type { Decision } from './policy-section.ts';

export interface ProjectSettings {
  setup?: string;
  run?: string;
  teardown?: string;
  agents?: string[];
  accounts?: string[];
  box?: 'off' | 'away' | 'always';
  boxWritable?: string[];
}

/** Project paths are absolute here, with `~` expanded and links followed. */
export interface Settings {
  secretWatch: { enabled: boolean; patterns: string[]; reads: Decision };
  blindEdits: { enabled: boolean };
  verification: { enabled: boolean; commands: Record<string, string[]> };
  snapshots: { maxFileMB: number; maxStoreMB: number };
  history: Record<'sessionDays' | 'auditDays', number | 'forever'>;
  denyList: { add: string[]; except: string[] };
  projects: Record<string, ProjectSettings>;
  lsp: { disabled: string[] };
  /** Warnings, each with its file and line. */
  problems: string[];
  /** Set when the file cannot be read, or a limit in it cannot be understood. The gate must then close. */
  damaged?: string;
}

const load = derived(interpret);

/** The user's settings. Never throws, and returns the same object until the file changes. */
export function loadSettings(): Settings {
  return load(settingsFile());
}

export function settingsFile(): string {
  return configPath('settings.json');
}

/** Sets one value, or removes it when undefined, keeping the file's comments, layout and other keys. */
export async function updateSettings(keyPath: string[], value: unknown): Promise<void> {
  const { rewriteFile } = await import('./rewrite-file.ts');
  const file = settingsFile();
  await rewriteFile(file, (text = '{}\n') => {
    const before = interpret({ text }, file);
    if (before.damaged) throw new ToriError(before.damaged);
    const { applyEdits, modify } = jsonc();
    const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: /^ +(?=")/m.exec(text)?.[0].length ?? 2 };
    const changed = applyEdits(text, modify(text, keyPath, value, { formattingOptions }));
    const after = interpret({ text: changed }, file);
    const added = after.damaged ?? after.problems.find((problem) => problem.includes(keyName(keyPath)));
    if (added) throw new ToriError(`The settings are unchanged, because this would follow: ${added}`);
    return changed;
  });
}

function interpret(content: Content, file: string): Settings {
  const notes = new Notes(file, content);
  if (notes.fields.policy !== undefined)
    notes.fail(['policy'], 'The policy is not read from this file. Move it to policy.yaml, in the same folder.');
  // Another program keeps its own keys in a file of this name, so only a near miss is reported at the top.
  const values = readShape(SETTINGS, notes, () => undefined) as Omit<Settings, 'problems'>;
  return { ...values, problems: notes.problems, ...(notes.damaged && { damaged: notes.damaged }) };
}
