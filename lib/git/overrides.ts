// Settings that outrank a repository's own, so that git works there and runs nothing that the repository chose.
import type { Setting } from './config-syntax.ts';
import { CREDENTIAL_HELPER, GC_HOOK, programIn } from './programs.ts';

/** What holds in any untrusted repository, before its config has been read. */
export function fixedOverrides(hooksFolder: string, personal: Setting[]): Setting[] {
  return [
    { key: 'core.hookspath', value: hooksFolder },
    restored('core.fsmonitor', 'false', personal.filter(isNotRelative)),
    { key: 'protocol.ext.allow', value: 'never' },
  ];
}

/** Undoes each program in `own`, a repository's settings, putting back what `personal`, the person's config, says. */
export function overridesFor(own: Setting[], personal: Setting[]): Setting[] {
  const overrides = new Map<string, Setting>();
  const add = (setting: Setting): void => void overrides.set(setting.key, setting);
  const usable = personal.filter(isNotRelative);
  let helpers: Setting[] = [];
  for (const setting of own) {
    const { rule, name = '' } = programIn(setting) ?? {};
    if (!rule) continue;
    const { key, value = '' } = setting;
    if (rule.neutral !== undefined) add(restored(key, rule.neutral, usable));
    for (const [other, neutral] of Object.entries(rule.reset?.(name) ?? {})) add(restored(other, neutral, usable));
    for (const transport of rule.closes?.(value) ?? []) add(closed(transport));
    // Helpers add up, and an empty one clears the list.
    if (CREDENTIAL_HELPER.test(key)) {
      helpers = [
        { key: 'credential.helper', value: '' },
        ...personal.filter((each) => CREDENTIAL_HELPER.test(each.key)),
      ];
    }
    // These add up too, and nothing clears the list. But git drops a list in which one item has no value.
    if (key === GC_HOOK) add({ key, value: undefined });
  }
  // The signing program has two names, and the last one wins: the person's must come after the neutral value.
  const isSigner = ({ key }: Setting): boolean => /^gpg\.(openpgp\.)?program$/.test(key);
  const signers = own.some(isSigner) ? usable.filter(isSigner) : [];
  return [...overrides.values(), ...signers, ...helpers];
}

export function closed(transport: string): Setting {
  return { key: `protocol.${transport.replaceAll('\n', '')}.allow`, value: 'never' };
}

function restored(key: string, neutral: string, personal: Setting[]): Setting {
  return personal.findLast((setting) => setting.key === key) ?? { key, value: neutral };
}

/** A program at a relative path is the folder's, even when the person's own config names it. */
function isNotRelative({ value = '' }: Setting): boolean {
  return !/^!?[\w.-]+\//.test(value);
}
