// What inline code plainly does. It stays class `exec` whatever is found.
import { judgeFetch } from '../effects/network.ts';
import { realPlace, landmarks } from '../effects/places.ts';
import { isWithin } from '../../paths.ts';
import type { Invocation } from '../invocation.ts';
import { runNested } from '../nested.ts';
import { destructiveStatement, ORM_DESTROYS } from '../programs/databases.ts';
import { concat, literal, type Value } from '../value.ts';
import { Code, splitList } from './code.ts';

/** `args` are the call's arguments as written. `receiver` is what stands before its dot. */
type Effect = (run: Invocation, code: Code, args: string[], receiver: string) => void;

const MODULE =
  /^(|os|shutil|fs|fsp|fse|fs\.promises|File|FileUtils|Dir|IO|Deno|Bun|(require|__import__)\(§\d+\)(\.promises)?)$/;

const STARTER =
  /^(|os|sp|subprocess|pty|cp|child_?process|Kernel|Process|IO|Open3|Bun|Deno|(require|__import__)\(§\d+\))$/i;

const starts: Effect = (run, code, [first = '', ...rest], receiver) => {
  if (!STARTER.test(receiver)) return;
  const elements = (text: string): string[] => (text.startsWith('[') ? splitList(text.slice(1), ',') : [text]);
  const more = rest.filter((text) => /^[[§]/.test(text));
  const words = [first, ...more].flatMap(elements).map((word) => code.evaluate(word));
  const [program] = words;
  if (!program || program.gap === 0) return;
  if (words.length === 1 || /\s/.test(program.text))
    run.absorbGuess(program.gap === undefined ? program : holes(program));
  else run.absorb(() => runNested(run, words));
};

/** A format string's fields are unknown to the shell too. */
function holes(value: Value): Value {
  return { ...value, text: value.text.replace(/[$#]?\{[\w.][^{}]*\}|%s/g, '…') };
}

function removes(isTree: boolean): Effect {
  return (run, code, args, receiver) => {
    const isMethod = !MODULE.test(receiver) && !/recursive/.test(args[1] ?? '');
    const target = code.evaluate(isMethod ? receiver : (args[0] ?? ''));
    // `items.remove(x)` is no file operation, and a single file of unknown name is not worth a question.
    if (target.gap === 0 && (isMethod || !(isTree || /recursive/.test(args[1] ?? '')))) return;
    run.change(target, isTree || /recursive/.test(args[1] ?? '') ? 'remove-tree' : 'remove');
  };
}

function writes(position: number): Effect {
  return (run, code, args, receiver) => {
    const target = code.evaluate(MODULE.test(receiver) ? (args[position] ?? '') : receiver);
    if (target.gap !== 0 && !target.text.includes('\n')) run.change(target, 'overwrite');
  };
}

const opens: Effect = (run, code, args, receiver) => {
  const values = args.map((arg) => code.evaluate(arg));
  const mode = values.findIndex(({ text }) => /^([wax][bt+]*|r[bt]?\+b?|>>?)$/.test(text));
  const inPerl = values.find(({ text }) => /^>>?./.test(text) && text !== '>>');
  if (inPerl) run.change(literal(inPerl.text.replace(/^>+\s*/, '')), 'overwrite');
  else if (mode >= 0) writes(values[mode]?.text.startsWith('>') ? mode + 1 : 0)(run, code, args, receiver);
};

const EFFECTS: [RegExp, Effect][] = [
  [
    /^(system|popen|Popen|exec(Sync|File|FileSync|vp?)?|spawn(Sync)?|run|call|check_(call|output)|getoutput|shell_exec|passthru|execute|script|Command)$/,
    starts,
  ],
  [/^(rmtree|rm_rf?|remove_(tree|dir|entry\w*)|removedirs|rimraf(Sync)?|emptyDir(Sync)?)$/, removes(true)],
  [/^(rm(Sync|_f)?|rmdir(Sync)?|unlink(Sync)?|remove(Sync)?|delete)$/, removes(false)],
  [
    /^((write|append)(Text)?File(Sync)?|createWriteStream|write_(text|bytes)|file_put_contents|truncate(Sync)?|binwrite)$/,
    writes(0),
  ],
  [/^(copy(2|file|tree|File|FileSync)?|cp(Sync|_r)?|rename(Sync)?|move|mv|symlink(Sync)?)$/, writes(1)],
  [/^(open|openSync|fopen)$/, opens],
  [/^write$/, (run, code, args, receiver) => /^(File|IO|Bun)$/.test(receiver) && writes(0)(run, code, args, receiver)],
];

/** Names that mean the same whatever their module was imported as. */
const UNMISTAKABLE = /Sync$|^(system|[pP]open|rmtree|rm_rf|execFile|check_(call|output))$/;

const SCRATCH_DATABASE = /^(:memory:|\/tmp\/[\w-]+\.(db|sqlite3?))$/;
const CHANGES_FILES =
  /\b(write\w*|append\w*File\w*|dump|unlink\w*|rm\w*|remove\w*|rename\w*|copy\w*|move|truncate\w*|chmod\w*|symlink\w*|file_put_contents)\b/;
const FETCHES =
  /\b(fetch|urlopen|urlretrieve|requests|httpx|axios|https?\.(get|request)|HTTP|LWP|file_get_contents|URI)\b/;

export function judgeInlineCode(run: Invocation, source: Value): void {
  const { home, temp } = run.line.world;
  run.line.spend('work', source.text.length / 10);
  const code = new Code(source.text, { home, temp: temp[0] ?? '/tmp' });
  const { skeleton, strings } = code;
  const imported = new Map(
    [...skeleton.matchAll(/\b(\w{1,40}) as (\w+)/g)].map(([, name = '', alias = '']) => [alias, name]),
  );
  const original = (name: string): string => imported.get(name) ?? name;

  for (const { 0: name, index } of skeleton.matchAll(/\b[A-Za-z_]\w*(?= ?\(| §)/g)) {
    const effect = EFFECTS.find(([names]) => names.test(original(name)))?.[1];
    if (!effect) continue;
    run.line.spend('work', 50);
    const receiver = skeleton[index - 1] === '.' ? code.receiverAt(index - 1) || '?' : '';
    effect(
      run,
      code,
      code.argumentsAt(index + name.length),
      UNMISTAKABLE.test(original(name)) ? '' : original(receiver),
    );
  }
  if (/^(perl|ruby|php)/.test(run.name) || skeleton.includes('$§'))
    for (const { value, inBackticks } of strings) if (inBackticks) run.absorbGuess(value);
  for (const [, command = ''] of skeleton.matchAll(/(?:%x|\bqx)[({[/]([^)}\]]{1,500})[)}\]/]/g))
    run.absorbGuess(literal(command));
  // A shell command given to the wrong program was still meant.
  if (/^(sudo|rm|git|dd|find) [-\w/.~]/.test(source.text)) run.absorbGuess(source);

  const values = strings.map(({ value }) => value);
  for (const value of values) if (/^\S*[/.]\S*$/.test(value.text)) run.mention(value);
  if (CHANGES_FILES.test(skeleton) || values.some(({ text }) => /^([wa]\+?|>>?)$/.test(text)))
    judgeNamedGuards(run, values);
  if (/\b(execute\w*|query|exec)\s*\(/.test(skeleton) && !values.some(({ text }) => SCRATCH_DATABASE.test(text))) {
    const statement = values.map(({ text }) => destructiveStatement(text)).find(Boolean);
    if (statement) run.flag('database', statement);
  }
  const emptying = ORM_DESTROYS.exec(skeleton)?.[0];
  if (emptying && !values.some(({ text }) => text.includes(':memory:'))) run.flag('database', emptying);
  const deleting = /\bboto3\b/.test(skeleton) && /\.((delete|terminate)\w*)\(/.exec(skeleton)?.[1];
  if (deleting) run.flag('cloud', deleting);
  if (FETCHES.test(skeleton)) judgeRequests(run, skeleton, values);
}

/** Code that changes files and names a guard's file, in one string or in pieces, is taken to change that file. */
function judgeNamedGuards(run: Invocation, values: Value[]): void {
  const { line } = run;
  const pieces = values.filter(({ text }) => /^\S{1,200}$/.test(text)).slice(0, 50);
  for (const [start] of pieces.entries()) {
    for (const length of [1, 2, 3]) {
      const { text } = concat(pieces.slice(start, start + length), '/');
      if (!/(^|\/)\.\w|tori/.test(text)) continue;
      const tail = text.replace(/^[$#]?\{[^}]*\}/, '');
      for (const file of [run.path(literal(text)), `${line.world.home}/${tail.replace(/^\//, '')}`]) {
        const place = file && realPlace(file, line);
        if (place && landmarks(line).toriPaths.some((own) => isWithin(place, own))) run.flag('tori-files', text);
        else if (place && line.world.isAgentSettings(place)) run.flag('agent-settings', text);
      }
    }
  }
}

function judgeRequests(run: Invocation, skeleton: string, values: Value[]): void {
  const { sources } = run.step;
  for (const address of values) if (/^https?:\/\//.test(address.text)) judgeFetch(run, address, [run.output]);
  if (sources.length === 0) return;
  if (/(?<![.\w])(exec|eval)\s*\(/.test(skeleton)) run.flag('download-run');
  if (
    /\b(requests|httpx|axios|session|client)\.delete\s*\(/.test(skeleton) ||
    values.some(({ text }) => text === 'DELETE')
  )
    run.flag('remote-delete', sources[0]);
  if (/\.(post|put|patch)\s*\(/.test(skeleton) || values.some(({ text }) => /^(POST|PUT|PATCH)$/.test(text)))
    run.flag('upload', sources[0]);
}
