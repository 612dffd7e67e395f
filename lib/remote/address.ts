// Where the server may listen, and who may reach it there.
import { BlockList, isIP, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { ToriError } from '../errors.ts';

export const DEFAULT_PORT = 8674;

export interface Address {
  /** An IP address in its shortest form, without brackets. */
  host: string;
  port: number;
}

export type Interfaces = Record<string, { address: string }[] | undefined>;

const inRanges = (...ranges: [network: string, prefix: number][]): ((host: string) => boolean) => {
  const family = (host: string): 'ipv4' | 'ipv6' => (isIPv6(host) ? 'ipv6' : 'ipv4');
  const list = new BlockList();
  for (const [network, prefix] of ranges) list.addSubnet(network, prefix, family(network));
  return (host) => list.check(host, family(host));
};

export const isLoopback = inRanges(['127.0.0.0', 8], ['::1', 128]);
const inTailnetRange = inRanges(['100.64.0.0', 10], ['fd7a:115c:a1e0::', 48]);

/** Reads `tailscale`, `localhost` or an IP address, each with an optional port, or a port alone. Throws for one that is not allowed. */
export function resolveAddress(text: string | undefined, interfaces: Interfaces = networkInterfaces()): Address {
  const own = tailscaleAddresses(interfaces);
  const { name = own.length > 0 ? 'tailscale' : 'localhost', port } = split(text?.trim().toLowerCase());
  const host = name === 'tailscale' ? own[0] : name === 'localhost' ? '127.0.0.1' : shortest(name);
  if (host === undefined)
    throw new ToriError('This machine has no Tailscale address. Start Tailscale, or use --listen localhost.');
  if (isIP(host) && (isLoopback(host) || own.includes(host))) return { host, port };
  const why = !isIP(host)
    ? 'it is not an IP address'
    : inTailnetRange(host)
      ? 'no Tailscale interface of this machine has it'
      : 'other machines could reach it';
  throw new ToriError(
    `Will not listen on ${name}: ${why}. Remote access takes only loopback or this machine's Tailscale address: use --listen localhost or --listen tailscale.`,
    2,
  );
}

/** IPv4 first. Carriers and other VPNs use the same IPv4 range, so the interface decides. */
function tailscaleAddresses(interfaces: Interfaces = networkInterfaces()): string[] {
  return Object.entries(interfaces)
    .flatMap(([name, entries = []]) => {
      const hosts = entries.map(({ address }) => address).filter(inTailnetRange);
      // On macOS every VPN is a utun, and only its IPv6 prefix tells Tailscale's from the rest.
      return /^tailscale\d+$/.test(name) || (/^u?tun\d+$/.test(name) && hosts.some(isIPv6)) ? hosts : [];
    })
    .sort((a, b) => isIP(a) - isIP(b));
}

/** A neighbour on the local network can route a packet to any address of this machine, the Tailscale one too. */
export const mayConnect = (peer: string): boolean => isLoopback(peer) || inTailnetRange(peer);

export const formatAddress = ({ host, port }: Address): string => `${isIPv6(host) ? `[${host}]` : host}:${port}`;

export const urlOf = (address: Address): string => new URL(`http://${formatAddress(address)}`).href;

/** What a browser sends as `Host`. Any other name may be one that a stranger's DNS points here. */
export function hostHeaders(address: Address): string[] {
  const hosts = isLoopback(address.host) ? [address.host, 'localhost'] : [address.host];
  return hosts.map((host) => new URL(urlOf({ ...address, host })).host);
}

function split(text: string | undefined): { name?: string; port: number } {
  if (text === undefined || isIPv6(text)) return { name: text, port: DEFAULT_PORT };
  const parts = /^:?(?<alone>\d+)$|^(?:\[(?<six>[^\]]+)\]|(?<name>[^:]+))(?::(?<port>\d+))?$/.exec(text)?.groups;
  const port = Number(parts?.alone ?? parts?.port ?? DEFAULT_PORT);
  if (parts && port <= 65_535) return { name: parts.six ?? parts.name, port };
  throw new ToriError(
    `"${text}" is not an address. Write tailscale, localhost or an IP address, and after it :PORT (up to 65535) if you like.`,
    2,
  );
}

function shortest(host: string): string {
  // Only a link-local address needs a zone, and those are refused.
  return isIPv6(host) ? new URL(`http://[${host.split('%')[0]}]`).hostname.slice(1, -1) : host;
}
