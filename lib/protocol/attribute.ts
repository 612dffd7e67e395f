// Each call's line in the audit log. What may come again and again is written once in a while, with a count.
import { audit } from '../gate/audit/write.ts';
import { redactShapes } from '../secrets/shapes.ts';
import type { Parts } from '../session/parts.ts';
import { type Caller, nameOf, runOf } from './caller.ts';
import { type MethodName, METHODS } from './methods.ts';

export const QUIET_MS = { polled: 10 * 60_000, refused: 60_000 };

const repeats = new Map<string, { until: number; skipped: number }>();

/** A request may be refused before its caller or its method is known. `parts` is the session that was called, if one was. */
export async function attribute(
  caller: Caller | undefined,
  name: MethodName | undefined,
  { refused, parts }: { refused?: string; parts?: Parts } = {},
): Promise<void> {
  const by = caller ? nameOf(caller) : 'an unknown process';
  const isPolled = name !== undefined && METHODS[name].audit === 'polled';
  const quietMs = refused !== undefined ? QUIET_MS.refused : isPolled ? QUIET_MS.polled : 0;
  const key = [by, caller?.role, name, refused !== undefined].join();
  const { until = 0, skipped = 0 } = repeats.get(key) ?? {};
  if (Date.now() < until) return void repeats.set(key, { until, skipped: skipped + 1 });
  repeats.set(key, { until: quietMs && Date.now() + quietMs, skipped: 0 });

  const more = skipped > 0 ? ` There were ${skipped} more like it since the last such line.` : '';
  const said = refused === undefined ? '.' : `, and refused: ${(parts?.secrets.redact ?? redactShapes)(refused)}`;
  const run = caller && runOf(caller);
  await audit({
    decision: refused === undefined ? 'allow' : 'deny',
    session: parts?.log.started ? parts.log.id : (run?.session ?? '-'),
    agent: parts?.log.agent ?? run?.agent ?? '-',
    tool: 'call',
    class: caller?.role ?? '-',
    tainted: parts?.log.taint !== undefined,
    summary: name ?? 'no method',
    reason: `Called by ${by}${said}${more}`,
  }).catch((error) => {
    // The next call must try again, or it would run with no line.
    repeats.delete(key);
    throw error;
  });
}
