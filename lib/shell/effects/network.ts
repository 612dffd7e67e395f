// Where text comes from, and where it goes.
import * as owners from '../../secrets/owners.ts';
import type { Invocation } from '../invocation.ts';
import { originOf, type Value } from '../value.ts';

const FORGE = /^(github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)$/;

/** The host of a URL, of `user@host:path` or of a bare name. Undefined when it is not known before the line runs. */
export function hostOf(address: Value): string | undefined {
  const match = /^(?:[a-z][\w+.-]*:\/\/)?(?:[^/?#\\]*@)?(\[[^\]]*\]|[^/:?#\\]*)/i.exec(address.text);
  const host = match?.[1]?.toLowerCase();
  if (!match || !host) return address.text.startsWith(':') ? 'localhost' : undefined;
  const isKnown = address.gap === undefined || address.gap > match[0].length;
  return isKnown || (address.gap !== 0 && !/[$`…]/.test(host)) ? host : undefined;
}

export function isLoopback(address: Value): boolean {
  return owners.isLoopback(hostOf(address) ?? '');
}

/** A call brings text from an address, and sends these values there to ask for it. */
export function judgeFetch(run: Invocation, address: Value, sent: Value[] = []): void {
  if (address.text.startsWith('file:')) return run.mention(address);
  run.atLeast('net');
  if (isLoopback(address)) return;
  const source = sourceOf(address);
  if (!run.step.sources.includes(source)) run.step.sources.push(source);
  judgeSecrets(run, address, [address, ...sent]);
}

/** A secret may go only to the service that its name says it belongs to. */
export function judgeSecrets(run: Invocation, address: Value, sent: Value[]): void {
  if (isLoopback(address)) return;
  const host = hostOf(address);
  const stray = sent.find(({ secret }) => secret && !belongsTo(secret, host, address.text));
  if (stray) run.flag('secret-sent', `${stray.secret} to ${host ?? address.text}`);
}

/** What is posted, published or uploaded is seen by others, so no secret belongs in it. */
export function judgeOutwardSecrets(run: Invocation): void {
  // These programs tell logins from contents themselves.
  if (!run.step.outward || /^(curl|wget|https?|xh|git|ssh|scp|rsync)$/.test(run.name) || run.step.outward === 'deploy')
    return;
  const { secret } = run.output;
  if (secret && (run.step.outward !== 'publish' || run.name === 'gh')) run.flag('secret-sent', secret);
}

/** A raw connection, which may carry anything either way. */
export function judgeSocket(run: Invocation, host: string, sent: Value[] = []): void {
  const address = { text: host };
  run.atLeast('exec');
  judgeFetch(run, address, [{ text: '', ...originOf(sent) }]);
  if (!isLoopback(address)) run.flag('upload', host);
}

function belongsTo(secret: string, host: string | undefined, address: string): boolean {
  if (!secret.startsWith('$')) return false;
  if (host !== undefined) return owners.belongsTo(host, secret.slice(1));
  // `$GITLAB_TOKEN` goes with `$GITLAB_URL`.
  return address.replace(/^\w+:\/\/|\{/g, '').startsWith(`${secret.split('_')[0]}_`);
}

/** A host, or `host/owner/repo` on a code host, so that one repository can be trusted without the rest. */
export function sourceOf(address: Value): string {
  const host = hostOf(address);
  if (!host) return 'an address that is not known beforehand';
  const known = address.text.slice(0, address.gap);
  const route = known.slice(known.toLowerCase().indexOf(host) + host.length + 1);
  const isApi = host === 'api.github.com' && route.startsWith('repos/');
  const site = isApi || host === 'raw.githubusercontent.com' ? 'github.com' : host;
  const [, owner, name] = /^([\w.-]+)\/([\w.-]+?)(?:\.git)?(?:[/?#]|$)/.exec(isApi ? route.slice(6) : route) ?? [];
  return FORGE.test(site) && name && !/\.\.|%2e/i.test(route) ? `${site}/${owner}/${name}` : host;
}
