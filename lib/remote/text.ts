// What `tori remote` prints.
import { renderUnicodeCompact } from 'uqr';
import { dateAndTime } from '../review/words.ts';
import { visible } from '../terminal/sanitise.ts';
import { type Address, isLoopback, urlOf } from './address.ts';
import { CODE_MINUTES } from './pairing.ts';
import type { Status } from './switch.ts';

const WHITE_ON_BLACK = '\x1b[38;5;231;48;5;16m';

export function startedText(address: Address, isPaired: boolean): string {
  return [
    `Remote access is on at ${urlOf(address)}`,
    isLoopback(address.host)
      ? 'Only this machine can reach it. For a phone, start Tailscale and add --listen tailscale.'
      : 'Your tailnet can reach it, and only a paired device is shown anything.',
    ...(isPaired ? [] : ['Pair a device with `tori remote pair`.']),
  ].join('\n');
}

export function statusText({ enabled, url, problem, pairingExpires, devices }: Status): string {
  const state = !enabled ? 'off.' : url ? `on at ${url}` : `on, but out of reach. ${problem}`;
  return [
    `Remote access is ${state}`,
    ...(pairingExpires
      ? [`A pairing code is good for another ${Math.ceil((pairingExpires - Date.now()) / 1000)} s.`]
      : []),
    devices.length > 0 ? 'Paired devices:' : 'No device is paired.',
    ...devices.map(({ name, paired }) => `  ${name}, since ${dateAndTime(paired)}`),
  ]
    .map(visible)
    .join('\n');
}

/** `colour` fixes the QR code's two colours, which a light theme would otherwise swap. */
export function pairingText(url: string, code: string, colour: boolean): string {
  // After a #, so that the code is in no request until the person taps Pair.
  const picture = renderUnicodeCompact(`${url}#${code}`, { border: 4 })
    .split('\n')
    .map((line) => `  ${colour ? `${WHITE_ON_BLACK}${line}\x1b[0m` : line}`);
  return [
    ...picture,
    '',
    `Scan this, or open ${url} and type the code:`,
    '',
    `  ${code}`,
    '',
    `It works once, within ${CODE_MINUTES} minutes. Whoever uses it can answer your inbox.`,
  ].join('\n');
}
