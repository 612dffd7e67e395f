// Keeps secrets out of a draft's files, and out of what it would send.
import path from 'node:path';
import { ToriError } from '../errors.ts';
import { hasTokenShape } from '../secrets/shapes.ts';
import type { Secrets } from '../secrets/values.ts';
import type { Plan } from './plan.ts';

const AWAY = ['the remote'];
const PRIVATE_KEY = /PRIVATE KEY-----\n\+*[\w+/]{40}/;
const LONGEST_QUOTE = 200;

/** Refuses a title, a body, a comment or a name that holds a secret. It could be neither stored nor shown as it is. */
export function screenWords(value: unknown, secrets: Secrets): void {
  if (typeof value === 'object' && value) return Object.values(value).forEach((each) => screenWords(each, secrets));
  if (typeof value !== 'string') return;
  const redacted = secrets.redact(value);
  if (redacted === value) return;
  const lines = value.split('\n');
  const line = redacted.split('\n').find((each, at) => each !== lines[at]) ?? '';
  throw new ToriError(
    `It holds a secret, or something shaped like one: "${line.slice(0, LONGEST_QUOTE)}". Leave that out.`,
  );
}

/** Refuses commits that add a secret. Gives the diff as it may be stored, and how many of its lines that changed. */
export function screenHistory(
  { diff, messages, added = [] }: Awaited<ReturnType<Plan['history']>>,
  { secrets, folder, isSecret }: { secrets: Secrets; folder: string; isSecret(file: string): boolean },
): { diff: string; masked: number } {
  const lines = diff.replaceAll('\0', '␀').split('\n');
  if (messages !== undefined) {
    const outgoing = [messages, ...lines.filter((line) => /^ ?\+/.test(line))].join('\n');
    const file = added.find((name) => isSecret(path.join(folder, name)));
    const reason =
      secrets.leakIn(outgoing, AWAY)?.reason ??
      (file && `Its commits add a secret file, ${file}.`) ??
      ((hasTokenShape(outgoing) || PRIVATE_KEY.test(outgoing)) && 'Its commits add a token or a private key.');
    if (reason) throw new ToriError(`${reason} Take it out of every commit, or leave the push to the person.`);
  }
  // Line by line, so that nothing in a file can make the rest of the diff vanish.
  const signs = lines.map((line) => /^[-+]*/.exec(line)?.[0] ?? '');
  const rests = secrets.redactWords(lines.map((line, at) => line.slice(signs[at]?.length)));
  const redacted = rests.map((rest, at) => `${signs[at]}${rest}`);
  return { diff: redacted.join('\n'), masked: redacted.filter((line, at) => line !== lines[at]).length };
}
