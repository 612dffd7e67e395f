import path from 'node:path';
import { judgeGivenGuards } from '../effects/private.ts';
import { judgeFolderCode, judgeScriptFile } from '../effects/trust.ts';
import { judgeInlineCode } from '../inline/judge.ts';
import { isPureNode } from '../inline/pure-node.ts';
import { isPurePython } from '../inline/pure-python.ts';
import type { Invocation, Program } from '../invocation.ts';
import { runNested } from '../nested.ts';
import { Options } from '../options.ts';
import { concat, isKnown, literal, type Value } from '../value.ts';

/** `code` names the options that hold code. With `importsFolder`, even such code may load files from where it runs. */
function interpreter(spec: string, importsFolder: (options: Options, code: string) => boolean): Program {
  return (run) => {
    const options = run.options(spec, true);
    const [script, ...args] = options.operands;
    const inline = options.values('code');
    if (options.has('version') && run.args.length === 1) return run.is('read');
    if (options.has('in-place'))
      for (const file of options.operands.slice(inline.length > 0 ? 0 : 1)) run.change(file, 'edit');
    if (options.has('load')) judgeFolderCode(run);
    if (inline.length === 0 && script && script.text !== '-') return runFile(run, script, args);

    const code = inline.length > 0 ? concat(inline, '\n') : run.context.input;
    if (code?.download) return run.flag('download-run');
    if (code && code.gap !== 0) judgeInlineCode(run, code);
    if (code && isKnown(code) && run.name.startsWith('py') && !options.has('i') && isPurePython(code.text))
      run.is('read');
    if (options.has('test') || (code && (code.gap === 0 || importsFolder(options, code.text)))) judgeFolderCode(run);
  };
}

function runFile(run: Invocation, script: Value, args: Value[]): void {
  judgeScriptFile(run, script);
  judgeGivenGuards(run, args);
  const code = run.contents(script);
  if (code.gap !== 0) judgeInlineCode(run, code);
  if (/^tori(\.[cm]?[jt]s)?$/.test(path.basename(script.text)))
    run.absorb(() => runNested(run, [literal('tori'), ...args]));
}

const runPython = interpreter(
  'c|code= W= X= V|version',
  (options, code) => !options.has('I', 'P') && /\bimport\b|\bexec\b/.test(code),
);

const python: Program = (run) => {
  const at = run.args.findIndex(({ text }) => /^-[bBdEiIOPqsSuvx]*m/.test(text));
  const before = new Options(run.args.slice(0, at), 'c= W= X=');
  const flag = run.args[at]?.text ?? '';
  if (at < 0 || before.operands.length > 0 || before.has('c')) return runPython(run);
  const attached = flag.slice(flag.indexOf('m') + 1);
  // A module is looked for in the current folder first.
  if (!before.has('I', 'P')) judgeFolderCode(run);
  if (!/^(json\.tool|pip)$/.test(attached || (run.args[at + 1]?.text ?? ''))) run.atLeast('exec');
  run.wrap([...(attached ? [literal(attached)] : []), ...run.args.slice(at + 1)]);
};

const loadsFiles = (_: Options, code: string): boolean =>
  /\b(require(_relative|_once)?|import|from|load|include|do(file)?|source)\b\s*\(?\s*['"`]\.{0,2}\/|require_relative/.test(
    code,
  );

const NODE_BUILTINS =
  /^(node:.*|fs|path|os|util|url|crypto|child_process|https?|net|events|stream|readline|assert|zlib)(\/promises)?$/;

const runNode = interpreter(
  'e|p|eval|print|code= r|require|import|loader|load= input-type= env-file= C|conditions= v|version test',
  (_, code) =>
    [...code.matchAll(/\b(?:require|import|from)\b\s*\(?\s*['"`]([^'"`]{1,200})/g)].some(
      ([, name = '']) => !NODE_BUILTINS.test(name) && !name.endsWith('.json'),
    ),
);

const node: Program = (run) => {
  // `-pe` is one option, not `-p` with the value `e`.
  const at = run.args.findIndex(({ text }) => text === '-pe');
  if (at >= 0) run.args[at] = literal('-e');
  if (run.args.some(({ text }) => text.startsWith('--run'))) judgeFolderCode(run);
  const [flag, code, ...others] = run.args;
  const isInline =
    /^node(js)?$/.test(run.name) && /^(-[ep]|--eval|--print)$/.test(flag?.text ?? '') && others.length === 0;
  runNode(run);
  if (isInline && code && isKnown(code) && isPureNode(run, code.text)) run.is('read');
};

/** `deno eval` and `bun -e`. Their other subcommands are in the tables. */
const runtime: Program = (run) => {
  const at = run.args.findIndex(({ text }) => /^(eval|-e|--eval|-p|--print)$/.test(text));
  const code = at < 0 ? undefined : run.args[at + 1];
  if (code) judgeInlineCode(run, code);
  if (code?.download || (run.context.input?.download && run.args.at(-1)?.text === '-')) run.flag('download-run');
  if (run.name === 'deno' && run.args[0]?.text === 'run' && run.args.some(({ text }) => /^https?:/.test(text)))
    run.flag('download-run');
};

const powershell: Program = (run) => {
  const at = run.args.findIndex(({ text }) => /^-c(ommand)?$/i.test(text));
  if (at < 0) return interpreter('', loadsFiles)(run);
  const code = concat(run.args.slice(at + 1), ' ');
  if (code.download) return run.flag('download-run');
  judgeFolderCode(run);
  // Its plain commands read as a shell's do, once the one that deletes has the shell's name.
  const text = code.text.replace(/\bRemove-Item\b/gi, 'rm -r').replace(/ -(Recurse|Force|(Literal)?Path)\b/gi, '');
  run.absorbGuess(literal(text));
};

export const INTERPRETER_PROGRAMS: Record<string, Program> = {
  'python pypy py': python,
  'node nodejs tsx ts-node zx': node,
  'deno bun': runtime,
  perl: interpreter('e|E|code= i|in-place? I|load= M|m? F? x? v|version', loadsFiles),
  ruby: interpreter('e|code= i|in-place? I|load= r= F? C= v|version', loadsFiles),
  php: interpreter('r|code= d= c= S|t|load= v|version', loadsFiles),
  'lua luajit rscript julia osascript elixir groovy tclsh expect': interpreter('e|code= l= v|version', loadsFiles),
  'pwsh powershell': powershell,
  java(run) {
    if (run.args.some(({ text }) => !text.startsWith('-'))) judgeFolderCode(run);
  },
};
