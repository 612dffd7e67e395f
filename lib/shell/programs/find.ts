// Programs that run a command for each of many paths or words.
import type { Invocation, Program } from '../invocation.ts';
import { LIMITS } from '../limits.ts';
import { childScope, runNested, runScript } from '../nested.ts';
import { list, Options } from '../options.ts';
import { concat, fields, isKnown, literal, slice, texts, unknown, type Value } from '../value.ts';
import { couldBeOption, listedUnder } from './readers.ts';

const TAKES_VALUE = new RegExp(
  `^-(${list(`i?l?name i?path i?wholename i?regex regextype x?type size [acmB](time|min|newer) newer\\w* perm user group [ug]id
    m(ax|in)depth links inum samefile fstype printf used flags context files0-from`).join('|')})$`,
);
const NARROWS = /^-i?(name|path|wholename|regex)$/;

const find: Program = (run) => {
  const rest = [...run.args];
  while (/^-([HLPEXdsxf]+|O\d|-)$/.test(rest[0]?.text ?? '')) rest.shift();
  const count = rest.findIndex(({ text }) => /^[-(!]/.test(text));
  const given = rest.splice(0, count < 0 ? rest.length : count);
  const roots = given.length > 0 ? given : [literal('.')];
  const tests: Value[] = [];
  let isPlain = !couldBeOption(given);

  for (let word = rest.shift(); word; word = rest.shift()) {
    if (/^-(exec|ok)(dir)?$/.test(word.text)) {
      const end = rest.findIndex(({ text }, at) => text === ';' || (text === '+' && rest[at - 1]?.text === '{}'));
      const words = rest.splice(0, end < 0 ? rest.length : end);
      for (const item of found(roots, tests)) runNested(run, replaced(words, '{}', item), { own: false });
    } else if (word.text === '-delete') {
      for (const item of found(roots, tests)) run.change(item, 'remove');
    } else if (/^-f(print[0f]?|ls)$/.test(word.text)) {
      for (const file of rest.splice(0, word.text === '-fprintf' ? 2 : 1).slice(0, 1)) run.change(file, 'overwrite');
    } else {
      isPlain &&= !couldBeOption([word]);
      tests.push(word, ...(TAKES_VALUE.test(word.text) ? rest.splice(0, 1) : []));
    }
  }
  run.is(isPlain ? 'read' : 'exec');
  // A name to look for is not a file that it names.
  run.step.named = run.step.named.filter(({ word }) => !tests.some(({ text }) => text === word));
  const printsPaths = !run.args.some(({ text }) => /^-(printf|ls|exec|execdir|files0-from)$/.test(text));
  const saysWhich = tests.some(({ text }) => text.startsWith('-print'));
  if (printsPaths) run.output = { ...unknown(), items: found(roots, tests, saysWhich) };
};

/** What the tests before an action select. Without a test of names or paths, that may be anything, `.git` included. */
function found(roots: Value[], given: Value[], isActedOn = true): Value[] {
  const tests = isActedOn ? afterPruning(given) : given;
  const at = (index: number): string => tests[index]?.text ?? '';
  const selectsByName = tests.every(({ text }, index) => {
    if (/^(!|-not)$/.test(text)) return !/^(-i?name|\()$/.test(at(index + 1));
    return !/^(-o|-or|,)$/.test(text) || (/^-i?name$/.test(at(index - 2)) && /^-i?name$/.test(at(index + 1)));
  });
  const names = tests.flatMap((test, index) =>
    /^(!|-not)$/.test(at(index - 2)) ? [] : namePattern(at(index - 1), test),
  );
  const patterns = selectsByName && names.length > 0 && names.every(isKnown) ? texts(names) : undefined;
  const isNarrow = given.some(({ text }, index) => NARROWS.test(text) && given[index + 1]?.text !== '*');
  return roots.map((root) => listedUnder(root, isNarrow ? 'some' : 'all', patterns));
}

/** In `A -prune -o B -delete`, only B selects. */
function afterPruning(tests: Value[]): Value[] {
  const words = texts(tests);
  const at = words.findLastIndex((word, index) => /^-or?$/.test(word) && words[index - 1] === '-prune');
  const before = words.slice(0, Math.max(at, 0));
  const count = (word: string): number => before.filter((each) => each === word).length;
  return count('(') === count(')') && !before.some((word) => word.startsWith('-print')) ? tests.slice(at + 1) : tests;
}

/** A pattern that the base name of whatever passes the test matches. */
function namePattern(test: string, pattern: Value): Value[] {
  if (test === '-name') return [pattern];
  if (test === '-iname') {
    const anyCase = pattern.text.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
    return [pattern.text.includes('[') ? unknown() : { ...pattern, text: anyCase }];
  }
  const extension = test === '-path' && !pattern.text.includes('.git') && /\*\.\w+$/.exec(pattern.text)?.[0];
  return extension ? [{ ...pattern, text: extension }] : [];
}

function replaced(words: Value[], marker: string, item: Value): Value[] {
  return words.map((word) => {
    if (word.text === marker) return item;
    if (!marker || !word.text.includes(marker)) return word;
    let offset = 0;
    const pieces = word.text.split(marker).flatMap(({ length }) => {
      const piece = slice(word, offset, offset + length);
      offset += length + marker.length;
      return [piece, item];
    });
    return concat(pieces.slice(0, -1));
  });
}

function inputItems(run: Invocation, separator: RegExp, fromFile: boolean): Value[] {
  const items = fields((fromFile ? undefined : run.context.input) ?? unknown(), separator);
  return items.length > 0 && items.length <= LIMITS.rounds ? items : [unknown()];
}

const xargs: Program = (run) => {
  const options = run.options(
    'I|J= i|replace? a|arg-file= d|delimiter= E= e|eof? L= l|max-lines? n|max-args= P|max-procs= s|max-chars= R= S= process-slot-var=',
    true,
  );
  const words = options.operands.length > 0 ? options.operands : [literal('echo')];
  const marker = options.value('I')?.text ?? (options.has('i') ? options.value('i')?.text || '{}' : undefined);
  const items = inputItems(run, marker || options.has('0', 'null', 'd') ? /\n/ : /\s+/, options.has('a'));
  const rounds = marker ? items.map((item) => replaced(words, marker, item)) : [[...words, ...items]];
  const wrappers = [...run.context.wrappers, run.step.words.slice(0, run.words.length - options.operands.length)];
  run.delegate(() => concat(rounds.map((round) => runNested(run, round, { wrappers, own: false, input: undefined }))));
};

const parallel: Program = (run) => {
  const split = run.args.findIndex(({ text }) => /^::::?\+?$/.test(text));
  const options = new Options(
    run.args.slice(0, split < 0 ? undefined : split),
    'j|jobs= P= n|max-args= N= L= I= a|arg-file= S|sshlogin= d|delimiter= colsep= joblog= results= timeout= halt= delay= workdir|wd=',
    true,
  );
  const fromFile = options.has('a') || (split >= 0 && run.args[split]?.text !== ':::');
  const listed = split < 0 || fromFile ? [] : run.args.slice(split + 1).filter(({ text }) => !text.startsWith(':::'));
  const marker = options.value('I')?.text ?? '{}';
  const template = options.operands.map((word) => ({ ...word, text: word.text.replace(/\{[\d./]+\}/g, marker) }));
  const holdsMarker = template.some(({ text }) => text.includes(marker));
  const folder = options.value('workdir');
  if (folder) run.moveTo(folder);
  for (const item of split >= 0 && !fromFile ? listed : inputItems(run, /\n/, fromFile)) {
    const words = holdsMarker || template.length === 0 ? template : [...template, literal(marker)];
    const inner = { own: false, input: undefined, scope: childScope(run.scope, [item]) };
    // The words are joined for a shell, but whoever writes `parallel sh -c 'a b'` means them kept apart.
    if (words.length === 0) run.absorb(() => runScript(run, item, inner));
    else if (/\s/.test(words[0]?.text ?? ''))
      run.absorb(() => runScript(run, concat(replaced(words, marker, literal('"$1"')), ' '), inner));
    else run.absorb(() => runNested(run, replaced(words, marker, item), inner));
  }
};

const fd: Program = (run) => {
  const start = run.args.findIndex(({ text }) => /^(-[a-zA-Z]*[xX]|--exec(-batch)?)$/.test(text));
  const own = run.args.slice(0, start < 0 ? undefined : start);
  const options = new Options(
    own,
    'e|extension= t|type= d|max-depth= E|exclude= S|size= j= c|color= search-path= x|X|exec|exec-batch?',
  );
  const listed = own.some(({ text }) => /^(-[a-zA-Z]*[Hu]|--hidden|--unrestricted)/.test(text)) ? 'some' : 'work';
  const roots = [...options.operands.slice(1), ...options.values('search-path')];
  const items = (roots.length > 0 ? roots : [literal('.')]).map((root) => listedUnder(root, listed));
  const words = start < 0 ? options.values('x') : run.args.slice(start + 1).filter(({ text }) => text !== ';');
  run.is(couldBeOption(own) ? 'exec' : 'read');
  if (words.length === 0) run.output = { ...unknown(), items };
  const template = words.map((word) => ({ ...word, text: word.text.replace(/\{[./]+\}/g, '{}') }));
  if (!template.some(({ text }) => text.includes('{}'))) template.push(literal('{}'));
  if (words.length > 0) for (const item of items) runNested(run, replaced(template, '{}', item), { own: false });
};

export const FIND_PROGRAMS: Record<string, Program> = { find, xargs, parallel, 'fd fdfind': fd };
