// Everything about remote access is in one file, so that one lock orders a pairing against a revocation.
import * as v from 'valibot';
import { ToriError } from '../errors.ts';
import { statePath } from '../paths.ts';
import { readStore, type Store, updateStore } from '../settings/json-store.ts';
import { makeFolder } from '../stored/files.ts';
import { auditSwitch } from '../workers/audit.ts';

const hash = v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/));
const device = v.looseObject({ name: v.string(), hash, paired: v.number() });
const schema = v.looseObject({
  enabled: v.boolean(),
  listen: v.optional(v.string()),
  /** A server that is not named here stops by itself. */
  server: v.optional(v.looseObject({ pid: v.pipe(v.number(), v.minValue(2)), born: v.string() })),
  pairing: v.optional(v.looseObject({ hash, expires: v.number(), wrong: v.number() })),
  devices: v.array(device),
});

export type Device = v.InferOutput<typeof device>;
export type Remote = v.InferOutput<typeof schema>;

export const remoteFolder = (): string => statePath('remote');

const STORE: Store<Remote> = {
  file: () => statePath('remote', 'remote.json'),
  version: 1,
  schema,
  empty: { enabled: false, devices: [] },
};

/** A damaged file reads as switched off, with no device. */
export const currentRemote = (): Remote => readStore(STORE).data;

/** The same for a command, which should say what is wrong. */
export function readRemote(): Remote {
  const { data, damaged } = readStore(STORE);
  if (damaged) throw new ToriError(`${damaged}\nRemote access stays off until that file is mended or removed.`);
  return data;
}

export const updateRemote = <Result>(change: (remote: Remote) => Result): Promise<Result> => updateStore(STORE, change);

export function auditRemote(summary: string, by: string, decision: 'allow' | 'deny' = 'allow'): Promise<void> {
  // This may be the first thing that tori ever writes.
  makeFolder(statePath());
  return auditSwitch('remote', summary, by, decision);
}
