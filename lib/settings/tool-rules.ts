import type { Decision } from './policy-section.ts';

/** From the mildest to the strictest. */
export const DECISIONS: Decision[] = ['allow', 'ask', 'deny'];

export function stricter(a: Decision | undefined, b: Decision): Decision {
  return a && DECISIONS.indexOf(a) > DECISIONS.indexOf(b) ? a : b;
}

/** Rules by tool name, in any letter case. A name ending in `*` covers all that start so; the longest match wins. */
export class ToolRules extends Map<string, Decision> {
  override set(name: string, decision: Decision): this {
    const key = name.toLowerCase();
    return super.set(key, stricter(super.get(key), decision));
  }

  override get(name: string): Decision | undefined {
    const key = name.toLowerCase();
    const patterns = [...this.keys()].filter((each) => each.endsWith('*') && key.startsWith(each.slice(0, -1)));
    return super.get(key) ?? super.get(patterns.sort((a, b) => b.length - a.length)[0] ?? key);
  }

  override has(name: string): boolean {
    return this.get(name) !== undefined;
  }
}
