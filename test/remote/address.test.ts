import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ToriError } from '../../lib/errors.ts';
import { formatAddress, mayConnect, resolveAddress } from '../../lib/remote/address.ts';

const interfaces = (table) =>
  Object.fromEntries(Object.entries(table).map(([name, hosts]) => [name, hosts.map((address) => ({ address }))]));
const LAPTOP = { lo: ['127.0.0.1', '::1'], eth0: ['192.168.1.20', 'fe80::1'], wwan0: ['100.70.0.9'] };
const TAILSCALE = ['fd7a:115c:a1e0::7', '100.101.102.103', 'fe80::2'];
const linux = interfaces({ ...LAPTOP, tailscale0: TAILSCALE });

test.each([
  [undefined, '100.101.102.103:8674'],
  ['9000', '100.101.102.103:9000'],
  [':9000', '100.101.102.103:9000'],
  ['Tailscale:80', '100.101.102.103:80'],
  ['100.101.102.103', '100.101.102.103:8674'],
  ['[FD7A:115C:A1E0:0::7]:1', '[fd7a:115c:a1e0::7]:1'],
  [' localhost ', '127.0.0.1:8674'],
  ['127.0.0.2:0', '127.0.0.2:0'],
  ['::1', '[::1]:8674'],
])('%s means %s', (text, address) => {
  expect(formatAddress(resolveAddress(text, linux))).toBe(address);
});

test.each([
  ['0.0.0.0', 'other machines'],
  ['::', 'other machines'],
  ['[::ffff:0.0.0.0]:1', 'other machines'],
  ['192.168.1.20', 'other machines'],
  ['fe80::2%tailscale0', 'other machines'],
  ['100.70.0.9', 'no Tailscale interface'],
  ['100.101.102.104', 'no Tailscale interface'],
  ['127.0.0.1.example.invalid', 'not an IP address'],
  ['127.1', 'not an IP address'],
  ['localhost:65536', 'not an address'],
  ['http://localhost', 'not an address'],
  ['', 'not an address'],
])('%j is refused: %s', (text, why) => {
  expect(() => resolveAddress(text, linux)).toThrow(why);
});

test("a tunnel is Tailscale's only with its IPv6 prefix, and no other interface ever is", () => {
  const host = (more) => resolveAddress(undefined, interfaces({ ...LAPTOP, ...more })).host;
  expect(host({ utun3: ['100.96.0.2'], utun4: TAILSCALE })).toBe('100.101.102.103');
  expect(host({ utun3: ['100.96.0.2'] })).toBe('127.0.0.1');
  expect(host({ en0: TAILSCALE })).toBe('127.0.0.1');
  expect(() => resolveAddress('tailscale', interfaces(LAPTOP))).toThrow('no Tailscale address');
});

test('only loopback and the tailnet may connect', () => {
  const peers = ['127.0.0.1', '::1', '100.64.0.1', 'fd7a:115c:a1e0::9', '100.128.0.1', '192.168.1.5', ''];
  expect(peers.filter(mayConnect)).toEqual(peers.slice(0, 4));
});

test('any text gives an allowed address that reads back the same, or a clear error', () => {
  const hosts = fc.oneof(fc.ipV4(), fc.ipV4Extended(), fc.ipV6(), fc.string(), fc.constantFrom('localhost', '::1'));
  const texts = fc.tuple(hosts, fc.nat(70_000)).chain(([h, p]) => fc.constantFrom(h, `${h}:${p}`, `[${h}]:${p}`));
  const holds = fc.property(texts, (text) => {
    let address;
    try {
      address = resolveAddress(text, linux);
    } catch (error) {
      return void expect(error).toBeInstanceOf(ToriError);
    }
    expect(address.host).toMatch(/^(127\.[\d.]+|::1|::ffff:7f..:\w+|100\.101\.102\.103)$/);
    expect(resolveAddress(formatAddress(address), linux)).toEqual(address);
  });
  fc.assert(holds, { seed: 9, numRuns: 1000 });
});
