import type { Command } from 'commander';
import { examples } from '../cli/examples.ts';
import { print, printJson } from '../cli/output.ts';
import { ToriError } from '../errors.ts';
import { requireRight } from '../protocol/local.ts';
import { DEFAULT_PORT } from '../remote/address.ts';
import { revokeDevices } from '../remote/devices.ts';
import { startPairing } from '../remote/pairing.ts';
import { readRemote } from '../remote/store.ts';
import { remoteStatus, switchOff, switchOn } from '../remote/switch.ts';
import { pairingText, startedText, statusText } from '../remote/text.ts';
import { painter, plain } from '../terminal/colour.ts';
import { visible } from '../terminal/sanitise.ts';
import { personHere } from '../workers/audit.ts';

export function define(command: Command): void {
  examples(command, 'tori remote on', 'tori remote pair', 'tori remote revoke iPhone', 'tori remote status --json');
  const forPerson = (usage: string, description: string): Command =>
    command
      .command(usage)
      .description(description)
      .hook('preAction', () => void requireRight('remote.change'));

  forPerson('on', 'Start the server, which outlives this terminal')
    .option(
      '--listen <address>',
      `tailscale, localhost or the IP address of either, and :PORT if not ${DEFAULT_PORT} (default: as last time, else Tailscale if it is up)`,
    )
    .action(async ({ listen }: { listen?: string }) => {
      print(startedText(await switchOn(listen, personHere()), readRemote().devices.length > 0));
    });

  forPerson('off', 'Stop the server. Devices stay paired').action(async () => {
    print((await switchOff(personHere())) ? 'Remote access is off.' : 'Remote access was already off.');
  });

  forPerson('pair', 'Show a code with which one device can pair').action(async () => {
    const { url, problem } = await remoteStatus();
    if (!url) throw new ToriError(problem ?? 'Remote access is off. Switch it on first, with `tori remote on`.');
    const { code } = await startPairing(personHere());
    print(pairingText(url, code, painter(process.stdout) !== plain));
  });

  forPerson('revoke [device]', 'Unpair a device, and close its connections')
    .option('--all', 'every device, and any pairing code')
    .action(async (name: string | undefined, { all }: { all?: boolean }) => {
      if (all && name !== undefined) throw new ToriError('Name a device or pass --all, but not both.', 2);
      const names = await revokeDevices({ name, all }, personHere());
      print(names.length > 0 ? `Revoked ${visible(names.join(', '))}.` : 'No device is paired.');
    });

  command
    .command('status')
    .description('Show whether it is on and running, and the paired devices')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const status = await remoteStatus();
      if (json) printJson(status);
      else print(statusText(status));
    });
}
