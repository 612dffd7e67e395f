import { randomBytes } from 'node:crypto';
import { ToriError } from '../errors.ts';
import { sha256 } from '../hash.ts';
import { auditRemote, currentRemote, type Device, type Remote, updateRemote } from './store.ts';

/** Comparing hashes leaks nothing through timing, and a credential is too long to find from its hash. */
export function deviceWith(credential: string): Device | undefined {
  const [{ enabled, devices }, wanted] = [currentRemote(), sha256(credential)];
  return enabled ? devices.find(({ hash }) => hash === wanted) : undefined;
}

/** The name is made unique, since the audit log knows a device by it. */
export function addDevice({ devices }: Remote, wanted: string): { name: string; credential: string } {
  let name = wanted;
  for (let n = 2; devices.some((device) => isNamed(device, name)); n++) name = `${wanted} ${n}`;
  const credential = `tori-device-${randomBytes(32).toString('hex')}`;
  devices.push({ name, hash: sha256(credential), paired: Date.now() });
  return { name, credential };
}

/** `name` may be left out when there is one device. `all` also takes back a pairing code. Gives the names. */
export async function revokeDevices({ name, all }: { name?: string; all?: boolean }, by: string): Promise<string[]> {
  const names = await updateRemote((remote) => {
    const chosen = all ? remote.devices : choose(remote.devices, name);
    remote.devices = remote.devices.filter((device) => !chosen.includes(device));
    if (all) delete remote.pairing;
    return chosen.map((device) => device.name);
  });
  // Afterwards: a log that cannot be written must not keep a lost phone paired.
  for (const each of names) await auditRemote(`revoke ${each}`, by);
  return names;
}

function choose(devices: Device[], name: string | undefined): Device[] {
  const chosen = name === undefined ? devices : devices.filter((device) => isNamed(device, name));
  if (chosen.length === 1 || (name === undefined && devices.length === 0)) return chosen;
  const paired = devices.map((device) => `"${device.name}"`).join(', ') || 'none';
  const problem = name === undefined ? 'Name a device, or pass --all' : `No device is called "${name}"`;
  throw new ToriError(`${problem}. Paired: ${paired}.`, 2);
}

function isNamed(device: Device, name: string): boolean {
  // A phone's keyboard types a curly apostrophe, and a terminal's a straight one.
  const plain = (text: string): string => text.normalize().toLowerCase().replaceAll('’', "'");
  return plain(device.name) === plain(name);
}
