import path from 'node:path';
import { strictest } from './class.ts';
import { judgeChange, type Change } from './effects/damage.ts';
import { absolute, mentionedPaths } from './effects/places.ts';
import { judgePrivate } from './effects/private.ts';
import type { CallClass, Step, Target } from './facts.ts';
import { createHazard, HAZARDS, type HazardId } from './hazards/index.ts';
import { LIMITS } from './limits.ts';
import { runNested, runScript } from './nested.ts';
import { Options } from './options.ts';
import { fork, type Context, type Line, type Scope } from './scope.ts';
import { concat, isKnown, originOf, shown, texts, unknown, type Value } from './value.ts';

/** What one program does. It is told the invocation, and reports to it. */
export type Program = (run: Invocation) => void;

/** One program being run: what it is given, and what has been learnt about it so far. */
export class Invocation {
  /** The program's base name, in lower case because a Mac finds `RM` too. */
  readonly name: string;
  readonly args: Value[];
  readonly step: Step;
  readonly line: Line;
  private readonly paths = new Map<Value, { cwd: string | undefined; named: Step['named'] }>();
  private printed: Value | undefined;
  private isUnderstood = false;
  /** The step of the command that this one only wraps. */
  private wrapped: Step | undefined;

  constructor(
    readonly words: Value[],
    readonly context: Context,
    text: string,
  ) {
    this.line = context.line;
    this.name = path
      .basename(words[0]?.text ?? '')
      .toLowerCase()
      .replace(/\.exe$/, '');
    this.args = words.slice(1);
    this.step = {
      words: shown(words),
      ruleWords: words.length > 0 ? [this.name, ...texts(this.args)] : [],
      wrappers: context.wrappers,
      text,
      cwd: this.scope.cwd,
      class: 'read',
      hazards: [],
      named: [],
      sources: [],
      exit: context.own ? 'own' : 'hidden',
    };
  }

  get scope(): Scope {
    return this.context.scope;
  }

  /** What it prints. Unless its program says more, that is unknown text which may hold whatever it was given. */
  get output(): Value {
    if (this.printed) return this.printed;
    const { written } = this.line;
    const files = written.size > 0 ? this.args.flatMap((arg) => written.get(this.path(arg) ?? '') ?? []) : [];
    const given = [...this.args, ...files];
    const { download, secret } = originOf(this.context.input ? [this.context.input, ...given] : given);
    const file = this.step.named.find((named) => this.line.world.isSecret(named.path))?.word;
    return { text: '…', gap: 0, download: download || this.step.sources.length > 0, secret: secret ?? file };
  }

  set output(value: Value) {
    this.line.spend('work', value.text.length / 200);
    this.printed = value;
  }

  options(spec: string, inOrder = false): Options {
    return new Options(this.args, spec, inOrder);
  }

  /** Says that all it does is understood. A program of which nobody says so is class `exec`. */
  is(kind: CallClass): void {
    this.isUnderstood = true;
    this.atLeast(kind);
  }

  atLeast(kind: CallClass): void {
    this.step.class = strictest(this.step.class, kind);
  }

  flag(id: HazardId, subject?: string, targets?: Target[]): void {
    const { kind, action } = HAZARDS[id];
    if (kind === 'destroy') this.atLeast('write');
    else if (kind !== 'guard') this.atLeast('exec');
    if (action) {
      this.step.outward ??= action;
      const variables = new Map(this.scope.variables);
      this.step.given ??= { args: this.args, variables, contents: (file) => this.contents(file) };
    }
    const known = this.step.hazards.find((hazard) => hazard.id === id);
    if (!known) this.step.hazards.push(createHazard(id, subject, targets));
    else for (const target of targets ?? []) known.targets?.push(target);
  }

  change(target: Value, how: Change): void {
    judgeChange(this, target, how);
  }

  /** Gives it a state of its own, so that what it changes does not reach the shell that started it. */
  detach(): Scope {
    return (this.context.scope = fork(this.scope));
  }

  /** It works in another folder, as with `make -C`. */
  moveTo(folder: Value): void {
    const cwd = this.path(folder);
    const scope = this.detach();
    scope.stayed = folder.text.startsWith('/') ? undefined : scope.stayed && path.resolve(scope.stayed, folder.text);
    this.step.cwd = scope.cwd = cwd;
  }

  /** The absolute path that a word names, when that is known. */
  path(word: Value): string | undefined {
    return isKnown(word) && word.text.length <= LIMITS.path ? absolute(word.text, this.scope.cwd) : undefined;
  }

  /** Every path that a word could name. */
  pathsIn(word: Value): Step['named'] {
    const known = this.paths.get(word);
    if (known && known.cwd === this.scope.cwd) return known.named;
    const named = mentionedPaths(word, this);
    this.paths.set(word, { cwd: this.scope.cwd, named });
    return named;
  }

  /** Notes a word that could be a path. */
  mention(word: Value): void {
    for (const named of this.pathsIn(word)) {
      this.step.named.push(named);
      judgePrivate(this, named.path);
    }
  }

  /** What a file holds: known when this line wrote it. */
  contents(file: Value): Value {
    if (/^(-|\/dev\/stdin|\/dev\/fd\/0)$/.test(file.text)) return this.context.input ?? unknown();
    const written = this.line.written.get(this.path(file) ?? '');
    if (written) return written;
    const secret = this.pathsIn(file).find((named) => this.line.world.isSecret(named.path))?.word;
    const text = secret ? undefined : this.line.world.textOf?.(this.path(file) ?? '/');
    if (text !== undefined) return { text };
    return { ...unknown(), secret, download: /^\/dev\/(tcp|udp)\//.test(file.text) };
  }

  /** Remembers what it leaves in a file, for a later command that runs or sends the file. */
  fill(file: Value, contents: Value, appends = false): void {
    const target = this.path(file);
    if (!target || target === '/dev/null') return;
    if (/^\/dev\/(tcp|udp)\//.test(target) && contents.secret) this.flag('secret-sent', contents.secret);
    const before = appends ? this.line.written.get(target) : undefined;
    this.line.written.set(target, before ? concat([before, contents]) : contents);
  }

  /** Stands aside for the command that it runs, whose step takes over what was learnt here. */
  wrap(words: Value[], changes: Partial<Context> = {}): void {
    if (words.length === 0) return;
    const own = this.step.words.slice(0, Math.max(1, this.words.length - words.length));
    this.delegate(() => runNested(this, words, { wrappers: [...this.context.wrappers, own], ...changes }));
  }

  /** The same for shell code. */
  wrapScript(code: Value, changes: Partial<Context> = {}): void {
    this.delegate(() => runScript(this, code, { wrappers: [...this.context.wrappers, this.step.words], ...changes }));
  }

  delegate(action: () => Value): void {
    const { steps } = this.line;
    const count = steps.length;
    this.output = action();
    this.is('read');
    if (steps.length > count) this.wrapped = steps.at(-1);
  }

  /** Keeps its own step, and takes on the hazards of commands that it runs out of sight. */
  absorb(action: () => unknown): void {
    const { steps } = this.line;
    const count = steps.length;
    action();
    for (const step of steps.splice(count)) merge(this.step, step);
  }

  /** The same for text that may not be shell code at all: only what it plainly would do counts. */
  absorbGuess(code: Value): void {
    const { parsed } = this.line;
    const { hazards } = this.step;
    this.absorb(() => runScript(this, code, { own: false }));
    this.line.parsed = parsed;
    this.step.hazards = this.step.hazards.filter(
      (hazard, index) => index < hazards.length || !/^(unparsable|unknown-|unresolved-)/.test(hazard.id),
    );
  }

  record(): void {
    if (!this.isUnderstood) this.atLeast('exec');
    const { step } = this;
    if (this.wrapped) merge(this.wrapped, step);
    else if (step.words.length + step.hazards.length + step.named.length > 0 || step.class !== 'read') {
      this.line.steps.push(step);
    }
  }
}

function merge(into: Step, from: Step): void {
  into.class = strictest(into.class, from.class);
  into.hazards = into.hazards.concat(from.hazards);
  into.sources = [...new Set([...into.sources, ...from.sources])];
  const paths = new Set(into.named.map((named) => named.path));
  into.named = into.named.concat(from.named.filter((named) => !paths.has(named.path)));
  if (from.moves) into.moves = [...(into.moves ?? []), ...from.moves];
  if (from.outward) into.outward ??= from.outward;
}
