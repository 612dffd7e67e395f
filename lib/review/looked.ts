// When the person last looked at the list of sessions, and at single sessions since then.
import * as v from 'valibot';
import type { SessionInfo } from '../journal/list.ts';
import { statePath } from '../paths.ts';
import { isPerson } from '../runs/person.ts';
import { readStore, type Store, updateStore } from '../settings/json-store.ts';

const SCHEMA = v.object({ list: v.number(), sessions: v.record(v.string(), v.number()) });
type Looks = v.InferOutput<typeof SCHEMA>;

const STORE: Store<Looks> = {
  file: () => statePath('looked.json'),
  version: 1,
  schema: SCHEMA,
  empty: { list: 0, sessions: {} },
};

let pending: Promise<unknown> = Promise.resolve();

/** Tells whether a session has been written to since the looks that are recorded now. */
export function sinceLastLook(): (session: SessionInfo) => boolean {
  const { list, sessions } = readStore(STORE).data;
  return ({ id, updated }) => updated > Math.max(list, sessions[id] ?? 0);
}

/** Records a look at one session, or at the list. An agent's look does not count. */
export function noteLook(id?: string): void {
  const now = Date.now();
  const change = (looks: Looks): unknown =>
    Object.assign(looks, id ? { sessions: { ...looks.sessions, [id]: now } } : { list: now, sessions: {} });
  pending = pending
    .then(() => isPerson() && updateStore(STORE, change))
    // A look that cannot be stored only leaves sessions marked as new.
    .catch(() => undefined);
}

export function pendingLooks(): Promise<unknown> {
  return pending;
}
