import { requireRight } from '../protocol/local.ts';
import { loadSettings, updateSettings } from '../settings/settings.ts';

const MARKS = {
  verification: ['Verification', 'Verified, Checks failed, Unverified'],
  secretWatch: ['Secret watch', 'Read .env, Command named .env'],
  blindEdits: ['Blind edits', 'Edited without reading'],
} as const;

export interface Switch {
  key: keyof typeof MARKS;
  name: string;
  badges: string;
  on: boolean;
}

export function markSwitches(): Switch[] {
  const settings = loadSettings();
  return (Object.keys(MARKS) as Switch['key'][]).map((key) => {
    const [name, badges] = MARKS[key];
    return { key, name, badges, on: settings[key].enabled };
  });
}

export async function flip({ key, on }: Switch): Promise<void> {
  requireRight('settings.change');
  await updateSettings([key, 'enabled'], !on);
}
