import { isSecretFile, mayHoldToken } from '../secrets/files.ts';
import { loadSettings } from '../settings/settings.ts';
import { toText } from './raw-path.ts';
import type { ScanHooks } from './scanner.ts';

/** A hook that puts `around` a scan's reads of secret files, by the settings of this moment. */
export function aroundSecrets(around: ScanHooks['reading']): ScanHooks['reading'] {
  const { patterns } = loadSettings().secretWatch;
  return (raw, read) => {
    const file = toText(raw);
    return isSecretFile(file, patterns) || mayHoldToken(file) ? around(file, read) : read();
  };
}
