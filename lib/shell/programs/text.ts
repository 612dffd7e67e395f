// sed and awk read, unless their script says otherwise.
import { judgeScriptFile } from '../effects/trust.ts';
import type { Invocation, Program } from '../invocation.ts';
import { runScript } from '../nested.ts';
import { literal, unknown, type Value } from '../value.ts';
import { couldBeOption } from './readers.ts';

const sed: Program = (run) => {
  const options = run.options('e|expression= f|file= i|I|in-place? l|line-length=');
  // On a Mac the suffix is a word of its own, and mostly empty.
  const hasSuffix = options.has('i') && /^(\.\w+)?$/.test(options.operands[0]?.text ?? '-');
  const operands = options.operands.slice(hasSuffix ? 1 : 0);
  const scripts = options.has('e', 'f') ? options.values('e') : operands.splice(0, 1);
  if (options.has('i')) for (const file of operands) run.change(file, 'edit');
  for (const file of options.values('f')) judgeScriptFile(run, file);
  const isPlain = scripts.map((script) => readSedScript(run, script)).every(Boolean);
  run.is(isPlain && !options.has('f') && !couldBeOption(run.args) ? 'read' : 'exec');
};

const ADDRESS = String.raw`(?:[\d$~+]+|/(?:\\.|[^\\/])*/[IM]*)`;
const SED_COMMAND = new RegExp(String.raw`[\s;{}]*(?:${ADDRESS}(?:\s*,\s*${ADDRESS})?)?[\s!]*(\S|$)`, 'y');

/** Whether the script only edits the stream. Files that it writes and commands that it runs are judged on the way. */
function readSedScript(run: Invocation, script: Value): boolean {
  // A line number from a variable reads the same as any other.
  const text = script.plain ? withNumbers(script) : script.text;
  let isPlain = script.gap === undefined || script.plain === true;
  let at = 0;
  const take = (pattern: RegExp): string => {
    const [taken = ''] = pattern.exec(text.slice(at, at + 2000)) ?? [];
    at += taken.length;
    return taken.trim();
  };
  while (at < text.length) {
    SED_COMMAND.lastIndex = at;
    const command = SED_COMMAND.exec(text)?.[1] ?? '';
    at = Math.max(SED_COMMAND.lastIndex, at + 1);
    if (command === 's' || command === 'y') {
      const delimiter = text.charAt(at++);
      for (let left = 2; left > 0 && at < text.length; at++) {
        if (text[at] === '\\') at++;
        else if (text[at] === delimiter) left--;
      }
      if (take(/^[gpiImMe\d]*/).includes('e')) isPlain = false;
    } else if (command === 'w' || command === 'W') {
      run.change(literal(take(/^.*/)), 'overwrite');
    } else if (command === 'e') {
      const code = take(/^.*/);
      run.absorb(() => runScript(run, code ? literal(code) : unknown()));
      isPlain = false;
    } else if (/[aicrR#]/.test(command)) take(/^(\\\n|.)*/);
    else if (/[:btTqQl]/.test(command)) take(/^[^;\n]*/);
    else if (/[^{}=dDgGhHnNpPxzF;]/.test(command)) return false;
  }
  return isPlain;
}

function withNumbers({ text, gap }: Value): string {
  const rest = text.slice(gap).replace(/^\$\([^()]*\)/, '1');
  return (text.slice(0, gap ?? 0) + rest).replace(/\$\{\w+\}|\$\w+|\$\(\(.*?\)\)/g, '1');
}

const awk: Program = (run) => {
  const options = run.options('F|field-separator= v|assign= f|E|file= e|source= i|include= l|load=');
  const operands = [...options.operands];
  const scripts = options.has('e', 'f') ? options.values('e') : operands.splice(0, 1);
  if (options.value('i')?.text === 'inplace') for (const file of operands) run.change(file, 'edit');
  for (const file of options.values('f')) judgeScriptFile(run, file);
  const isPlain = scripts.map((script) => readAwkScript(run, script)).every(Boolean);
  run.is(isPlain && !options.has('f', 'i', 'l', 'o', 'p', 'd', 'W') && !couldBeOption(run.args) ? 'read' : 'exec');
};

function readAwkScript(run: Invocation, script: Value): boolean {
  const strings: string[] = [];
  const code = script.text.replace(
    /"((?:\\.|[^"\\\n])*)"|(?<=(?:^|[(,~!&|{};\n]) {0,8})\/(?:\\.|[^\\/\n]){1,500}\//g,
    (_, text?: string) => (text === undefined ? '0' : `"${strings.push(text.replace(/\\(.)/g, '$1')) - 1}"`),
  );
  const string = (index: string | undefined): Value => literal(strings[Number(index)] ?? '');
  for (const [, ...indexes] of code.matchAll(/system\s*\(\s*"(\d+)"|(?<!\|)\|&?\s*"(\d+)"|"(\d+)"\s*\|&?\s*getline/g)) {
    const command = string(indexes.find(Boolean));
    if (/^(ba|z)?sh$/.test(command.text)) run.flag('unknown-code');
    run.absorbGuess(command);
  }
  if (/system\s*\(\s*[^"\s]/.test(code)) run.flag('unknown-code');
  // Inside brackets `>` compares, and after `print` it redirects.
  const flat = code.replace(/\([^()]*\)/g, '').replace(/\([^()]*\)/g, '');
  const redirects = [...flat.matchAll(/\bprintf?\b[^;}\n>]{0,500}>>?\s*(?:"(\d+)")?/g)];
  for (const [, index] of redirects) if (index) run.change(string(index), 'overwrite');
  const isUnknown = script.gap !== undefined && !script.plain;
  const reachesOut = /\bsystem\b|(?<!\|)\|(?!\|)|@/.test(code) || strings.some((text) => text.startsWith('/inet'));
  return !isUnknown && !reachesOut && redirects.every(([, index]) => index);
}

export const TEXT_PROGRAMS: Record<string, Program> = { sed, 'awk gawk mawk nawk': awk };
