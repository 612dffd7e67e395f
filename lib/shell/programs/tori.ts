// Commands that act on tori itself, or on the processes that it depends on.
import { judgeFolderCode } from '../effects/trust.ts';
import type { Invocation, Program } from '../invocation.ts';
import { matchesName } from '../syntax/glob.ts';
import { texts } from '../value.ts';

const READS = /^(explain|review|sessions|scan|audit|snapshots|doctor|completion|help|)$/;
const OPEN_TO_AGENTS = /^(wrap|spawn|mcp|import|demo)$/;

/** What is not known to be open to an agent is the person's, so that a new command starts out closed. */
const tori: Program = (run) => {
  const options = run.options('');
  const [command = '', verb = ''] = texts(options.operands);
  const own = texts(run.args).filter((text) => text.startsWith('-') && !/^--(json|no-color|all)$/.test(text));
  const onlyShows =
    (command === 'trust' && options.has('list')) ||
    (/^(proposals|inbox|workers)$/.test(command) && /^(list|show|log|follow|)$/.test(verb) && own.length === 0) ||
    (command === 'autopilot' && verb === '') ||
    (/^(remote|autopilot)$/.test(command) && verb === 'status');
  // Another session's words may hold the outside text that it has read.
  if (command === 'workers' && /^(log|follow)$/.test(verb)) run.step.sources.push("a worker's output");
  if (command === 'inbox' && onlyShows) run.step.sources.push('the inbox');
  if (
    READS.test(command) ||
    onlyShows ||
    (own.length === 1 &&
      /^(-h|--help)$/.test(run.args.at(-1)?.text ?? '') &&
      options.dashes === undefined &&
      command !== 'wrap')
  ) {
    return run.is(options.has('o', 'output') ? 'write' : 'read');
  }
  if (command === 'undo') return options.has('dry-run') ? run.is('read') : run.flag('tori-undo');
  if (/^(setup|run|teardown)$/.test(command)) return judgeFolderCode(run);
  const moved = [...run.scope.variables.keys()].find((name) => /^(HOME|XDG_(CONFIG|STATE)_HOME)$/.test(name));
  if (/^(wrap|spawn)$/.test(command) && (moved || options.has('auto')))
    return run.flag('unguarded-agent', moved ?? '--auto');
  if (!OPEN_TO_AGENTS.test(command) && (command !== 'lsp' || verb === 'install'))
    run.flag('tori-command', `tori ${command}`);
};

/** Whether a pattern for `pkill` or `pgrep` would match tori, or any Node program. */
function judgeProcessPattern(run: Invocation, patterns: string[]): void {
  const choices = patterns.flatMap((pattern) => pattern.replace(/\[(.)\]|[\^$()]/g, '$1').split('|'));
  if (choices.some((choice) => /(^|[^\w-])tori([^\w-]|$)/.test(choice))) return run.flag('tori-process');
  const broad = choices.find((choice) =>
    ['node', 'tori'].some((name) => matchesName(`*${choice.replace(/\.\*/g, '*').replace(/\./g, '?')}*`, name)),
  );
  if (broad !== undefined) run.flag('broad-kill', broad);
}

const pkill: Program = (run) => {
  const signal = /^-([A-Z]{3,}\d?|\d+)$/;
  const words = run.args.filter(({ text }) => !signal.test(text));
  const patterns = words.filter(
    ({ text }, at) => !text.startsWith('-') && !/^(-[uUgGPstF]|--signal)$/.test(words[at - 1]?.text ?? ''),
  );
  if (patterns.length === 0 && words.some(({ text }) => /^-[uU]/.test(text)))
    run.flag('broad-kill', 'every process of a user');
  judgeProcessPattern(run, texts(patterns));
};

const kill: Program = (run) => {
  const [first, ...rest] = texts(run.args);
  if (first === '-0' || first === '-l') return run.is('read');
  if (rest.includes('-1') || rest.at(-1) === '1' || (first === '1' && rest.length === 0))
    run.flag('machine', 'every process');
  if ([first, ...rest].some((text) => /^\$\{?PPID|^0$/.test(text ?? ''))) run.flag('broad-kill', 'its parent');
  if (run.args.every(({ gap }) => gap === undefined)) return;
  // The ids come from a search earlier in the line.
  const searches = run.line.steps.filter(({ ruleWords }) => /^(pgrep|pidof|grep)$/.test(ruleWords[0] ?? ''));
  for (const { words } of searches)
    if (!words.includes('-v'))
      judgeProcessPattern(
        run,
        words.slice(1).filter((word) => !word.startsWith('-')),
      );
};

const GUARDS_OFF =
  /^--((allow-)?dangerously-(skip|bypass)-[\w-]+|yolo|allow-all-(tools|paths)|trust-all-tools|yes-always)$|(^|=)(bypassPermissions|danger-full-access|yolo)$|disableAllHooks/;

/** Agents are many, so any program that tori knows nothing else of is judged by these switches. */
export function judgeNestedAgent(run: Invocation): void {
  const flag = run.args.find(
    ({ text }, at) =>
      GUARDS_OFF.test(text) &&
      (text.startsWith('-') || /^(-s|--(sandbox|settings|\w+-mode))$/.test(run.args[at - 1]?.text ?? '')),
  );
  if (flag) run.flag('unguarded-agent', flag.text);
}

export const TORI_PROGRAMS: Record<string, Program> = {
  'tori tori.js tori.cjs': tori,
  'pkill killall': pkill,
  kill,
  crontab(run) {
    if (run.args.every(({ text }) => text === '-') && run.context.input) run.flag('machine', 'replaces the crontab');
  },
};
