// The one way to a method: its name, the caller's right, its parameters, the audit log, and then the work.
import * as v from 'valibot';
import { messageOf } from '../errors.ts';
import { attribute } from './attribute.ts';
import type { Caller } from './caller.ts';
import type { Context, Handlers, Live } from './handlers/context.ts';
import { inboxHandlers } from './handlers/inbox.ts';
import { sessionHandlers } from './handlers/session.ts';
import { workerHandlers } from './handlers/workers.ts';
import { type Callable, type MethodName, METHODS } from './methods.ts';
import { Refusal } from './refusal.ts';
import { refusalFor } from './rights.ts';

const HANDLERS = { ...inboxHandlers, ...sessionHandlers, ...workerHandlers } satisfies Required<Handlers>;

export type Result<Name> = Name extends Callable ? Awaited<ReturnType<(typeof HANDLERS)[Name]>> : unknown;

/** Throws a `Refusal` for a call that was not let through. `live` is the session on whose socket it came. */
export async function callMethod<Name extends string>(
  caller: Caller,
  asked: Name,
  params: unknown = {},
  live?: Live,
): Promise<Result<Name>> {
  const name = Object.hasOwn(METHODS, asked) ? (asked as MethodName) : undefined;
  const parts = live?.session.parts;
  try {
    if (!name) throw new Refusal('unknown', `There is no method ${JSON.stringify(asked.slice(0, 60))}.`);
    const checked = admit(caller, name, params, live !== undefined);
    if (METHODS[name].audit !== 'own') await attribute(caller, name, { parts });
    const handler = HANDLERS[name as Callable] as (params: unknown, context: Context) => Result<Name>;
    return await handler(checked, { caller, live });
  } catch (error) {
    await attribute(caller, name, { refused: messageOf(error), parts }).catch(() => {});
    throw error;
  }
}

function admit(caller: Caller, name: MethodName, params: unknown, onSocket: boolean): unknown {
  const method = METHODS[name];
  const refusal = refusalFor(caller, name);
  if (refusal) throw refusal;
  if (!method.params || (onSocket && !method.socket))
    throw new Refusal('forbidden', `${method.action} cannot be done from here. Use tori's own command, in a terminal.`);
  const { success, output, issues } = v.safeParse(v.strictObject(method.params), params, { abortEarly: true });
  if (success) return output;
  throw new Refusal('invalid', `${name}: ${complaint(issues[0])}.`);
}

function complaint(issue: v.BaseIssue<unknown>): string {
  const where = v.getDotPath(issue)?.slice(0, 100);
  if (!where) return 'its parameters must be an object';
  if (issue.expected === 'never') return `there is no parameter "${where}"`;
  if (issue.input === undefined) return `"${where}" is missing`;
  return issue.kind === 'schema' ? `"${where}" must be ${issue.expected}` : `"${where}" ${issue.message.slice(0, 200)}`;
}
