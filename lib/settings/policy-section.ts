// Reads a `policy` key. Nothing that could be a rule to ask or deny is dropped with only a warning.
import path from 'node:path';
import { parse } from 'shell-quote';
import { TOOLS } from '../session/events.ts';
import { CLASSES } from '../shell/class.ts';
import type { CallClass } from '../shell/facts.ts';
import { HAZARD_IDS, HAZARDS } from '../shell/hazards/index.ts';
import { describe, keyName, type Notes } from './notes.ts';
import { isFields, type KeyPath } from './parse.ts';
import { nearName, sameName, suggestion } from './suggest.ts';
import { DECISIONS, stricter, ToolRules } from './tool-rules.ts';

export type Decision = 'allow' | 'ask' | 'deny';

export interface CommandRule {
  /** The leading words, the program by its base name. */
  words: string[];
  decision: Decision;
}

export interface Rules {
  classes: Partial<Record<CallClass, Decision>>;
  rules: Map<string, Decision>;
  /** Longest first. */
  commands: CommandRule[];
}

export interface PolicySection extends Rules {
  hazards: Map<string, Decision>;
  trustedSources: string[];
}

export const POLICY_KEYS = [...CLASSES, 'rules', 'commands', 'hazards', 'taint'] as const;

/** Reads the `policy` key of a file, and checks that no rule has strayed from it. `others` may stand beside it. */
export function readPolicySection(notes: Notes, others: string[] = []): PolicySection {
  const policy: PolicySection = {
    classes: {},
    rules: new ToolRules(),
    commands: [],
    hazards: new Map(),
    trustedSources: [],
  };
  for (const [key, value] of Object.entries(notes.fields)) {
    if (sameName(key, ['policy'])) each(value, [key], readKey);
    else if (nearName(key, ['policy'])) drop(value, [key], `${keyName([key])} is not a key. Did you mean "policy"?`);
    else if (!key.startsWith('$') && !nearName(key, others))
      stray(value, [key], POLICY_KEYS, `${keyName([key])} is not read here. Rules belong under "policy".`);
  }
  // Of two rules for the same words, the stricter comes first.
  policy.commands.sort(
    (a, b) => b.words.length - a.words.length || DECISIONS.indexOf(b.decision) - DECISIONS.indexOf(a.decision),
  );
  return policy;

  function readKey(key: string, value: unknown, at: KeyPath): void {
    const name = sameName(key, POLICY_KEYS);
    if (!name) stray(value, at, POLICY_KEYS, `${keyName(at)} is not a key. ${hint(key)}`);
    else if (name === 'rules') each(value, at, readRule);
    else if (name === 'commands') each(value, at, readCommand);
    else if (name === 'hazards') each(value, at, readHazard);
    else if (name === 'taint') each(value, at, readTaint);
    else policy.classes[name] = stricter(policy.classes[name], decision(value, at));
  }

  function readRule(key: string, value: unknown, at: KeyPath): void {
    const name = key.trim();
    if (/[\s(,]|\*./.test(name))
      return drop(value, at, `${keyName(at)} is not one tool's name. A command's rule belongs under policy.commands.`);
    if (nested(value, at)) return;
    const decided = decision(value, at);
    const same = sameName(name, TOOLS);
    const near = same ?? nearName(name, TOOLS);
    policy.rules.set(name, decided);
    // It may be an agent's own name for some other tool, so only a rule that tightens is also given to the neighbour.
    if (near && decided !== 'allow') policy.rules.set(near, decided);
    if (near && !same) {
      const outcome = decided === 'allow' ? '' : 'The rule is applied to both.';
      notes.warn(at, `${keyName(at)} is not one of tori's tool names. Did you mean "${near}"? ${outcome}`);
    }
  }

  function readCommand(key: string, value: unknown, at: KeyPath): void {
    const words = leadingWords(key);
    if (!words)
      drop(value, at, `${keyName(at)} must be the leading words of one command, with no operator or pattern.`);
    else if (!nested(value, at)) policy.commands.push({ words, decision: decision(value, at) });
  }

  function readHazard(key: string, value: unknown, at: KeyPath): void {
    if (nested(value, at) || /^(on|true|yes)$/i.test(String(value))) return;
    const off = /^(off|false|no)$/i.test(String(value));
    const id = sameName(key, HAZARD_IDS);
    if (!id) return drop(off ? 'allow' : value, at, `${keyName(at)} is not a hazard. ${suggestion(key, HAZARD_IDS)}`);
    const { severity } = HAZARDS[id];
    const decided = off ? 'allow' : decision(value, at, severity === 'deny' ? 'deny' : 'ask');
    if (severity !== 'locked') policy.hazards.set(id, stricter(policy.hazards.get(id), decided));
    else if (decided !== 'deny') notes.warn(at, `${keyName(at)} guards tori itself, and is always denied.`);
  }

  function readTaint(key: string, value: unknown, at: KeyPath): void {
    if (!sameName(key, ['trusted']))
      return stray(value, at, [], `${keyName(at)} is not a key. ${suggestion(key, ['trusted'])}`);
    const sources: unknown[] = [value ?? []].flat();
    if (sources.every((source) => typeof source === 'string')) policy.trustedSources.push(...sources.map(sourceName));
    else stray(value, at, [], `${keyName(at)} must be a list of hosts and repositories.`);
  }

  function each(value: unknown, at: KeyPath, read: (key: string, value: unknown, at: KeyPath) => void): void {
    if (isFields(value)) for (const [key, inner] of Object.entries(value)) read(key, inner, [...at, key]);
    else if (value !== null && !(Array.isArray(value) && value.length === 0))
      drop(value, at, `${keyName(at)} must hold "name: value" entries, not ${describe(value)}.`);
  }

  function decision(value: unknown, at: KeyPath, fallback: Decision = 'ask'): Decision {
    const known = typeof value === 'string' ? sameName(value, DECISIONS) : undefined;
    if (known) return known;
    const message = `${keyName(at)} must be allow, ask or deny, not ${describe(value)}.`;
    const near = typeof value === 'string' && nearName(value, DECISIONS) ? suggestion(value, DECISIONS) : '';
    // More than a word is most likely further rules, swallowed by a slip in the indentation.
    if (restricts(value) && !(typeof value === 'string' && /^\W*\w+\W*$/.test(value)))
      notes.fail(at, `${message} Mend it to go on.`);
    else notes.warn(at, `${message} It is read as ${fallback}. ${near}`);
    return fallback;
  }

  /** Catches `deny: [a, b]`, and rules indented under another rule. */
  function nested(value: unknown, at: KeyPath): boolean {
    const found = (typeof value === 'object' && value !== null) || sameName(String(at.at(-1)), DECISIONS) !== undefined;
    if (found) drop(value, at, `${keyName(at)} must be written as "name: allow", "name: ask" or "name: deny".`);
    return found;
  }

  function stray(value: unknown, at: KeyPath, names: readonly string[], message: string): void {
    const key = String(at.at(-1));
    if (nearName(key, names) || restricts({ [key]: value })) drop(value, at, message);
    else notes.warn(at, `${message.trim()} It is ignored.`);
  }

  function drop(value: unknown, at: KeyPath, message: string): void {
    if (onlyAllows(value) && !restricts(at.at(-1))) notes.warn(at, `${message.trim()} It is ignored.`);
    else notes.fail(at, `${message.trim()} A rule would be lost with it, so mend it to go on.`);
  }
}

function hint(key: string): string {
  if (sameName(key, TOOLS)) return "A tool's rule belongs under policy.rules.";
  return /\s/.test(key) ? "A command's rule belongs under policy.commands." : suggestion(key, POLICY_KEYS);
}

function leadingWords(rule: string): string[] | undefined {
  // Agents' own rules end in a wildcard, which is what leading words mean anyway.
  const [program, ...rest] = parse(rule.trim().replace(/[ :]\*$/, ''), (name) => `$${name}`);
  if (typeof program !== 'string' || !rest.every((word) => typeof word === 'string')) return undefined;
  return [path.basename(program), ...rest];
}

function sourceName(source: string): string {
  return source
    .trim()
    .toLowerCase()
    .replace(/^https?:\/\/|(\.git)?\/*$/g, '');
}

/** A YAML alias can make a value hold itself, so these two stop at a depth that no policy reaches. */
function restricts(value: unknown, depth = 6): boolean {
  if (typeof value === 'string') return /\b(ask|deny|denied|block|blocked|forbid|never)\b/i.test(value);
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.entries(value).some(([key, inner]) => restricts(key) || restricts(inner, depth - 1));
}

function onlyAllows(value: unknown, depth = 6): boolean {
  if (typeof value !== 'object' || value === null) return value === null || /^allow$/i.test(String(value));
  return depth > 0 && Object.values(value).every((inner) => onlyAllows(inner, depth - 1));
}
