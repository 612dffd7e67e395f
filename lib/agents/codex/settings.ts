// The settings that put tori's hooks into one run of Codex.
import { HOOK_SECONDS } from '../../session/relay.ts';
import type { Host } from '../adapter.ts';
import { gatingCommand, reportingCommand } from '../shared/hook-command.ts';

const GATING = ['PreToolUse', 'UserPromptSubmit'];
const REPORTING = ['SessionStart', 'PostToolUse', 'Stop', 'Interrupt'];
export const EVENTS: string[] = [...GATING, ...REPORTING];

interface Group {
  async: boolean;
  matcher?: string;
}

/** A matcher knows a patch by each of these. */
const PATCH = ['apply_patch', 'Edit', 'Write'];
/** Results are in the transcript too. So Codex need not wait for a command's hook, and a patch, which cannot taint, has none. */
const RESULT_GROUPS: Group[] = [
  { async: true, matcher: '^Bash$' },
  { async: false, matcher: `^${noneOf(['Bash', ...PATCH])}` },
];

export function hookCommands(host: Host): Map<string, string> {
  return new Map(
    EVENTS.map((event) => [event, (GATING.includes(event) ? gatingCommand : reportingCommand)(host, event)]),
  );
}

/** Codex runs a hook only when its settings hold the hash of that hook, as JSON with sorted keys. */
export async function hookSettings(commands: Map<string, string>, hasTranscript: boolean): Promise<string[]> {
  const { createHash } = await import('node:crypto');
  const states: string[] = [];
  const settings = [...commands].map(([event, command]) => {
    // Codex lowers this one's timeout before it takes the hash.
    const timeout = event === 'Interrupt' ? 3 : HOOK_SECONDS;
    const label = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    const groups = (event === 'PostToolUse' && hasTranscript ? RESULT_GROUPS : [{ async: false }]).map(
      ({ async, matcher }: Group, index) => {
        const identity = { event_name: label, hooks: [{ async, command, timeout, type: 'command' }], matcher };
        const hash = createHash('sha256').update(JSON.stringify(identity)).digest('hex');
        states.push(`"/<session-flags>/config.toml:${label}:${index}:0"={enabled=true,trusted_hash="sha256:${hash}"}`);
        const hook = `{type="command",command=${JSON.stringify(command)},timeout=${timeout}${async ? ',async=true' : ''}}`;
        return `{${matcher ? `matcher="${matcher}",` : ''}hooks=[${hook}]}`;
      },
    );
    return `hooks.${event}=[${groups.join(',')}]`;
  });
  return ['features.hooks=true', ...settings, `hooks.state={${states.join(',')}}`];
}

/** A pattern for any name but these, since Codex's patterns have no lookahead. */
function noneOf(names: string[]): string {
  const firsts = [...new Set(names.map((name) => name.charAt(0)))].filter(Boolean);
  const rests = (first: string): string[] => names.filter((name) => name[0] === first).map((name) => name.slice(1));
  const choices = [
    firsts.length > 0 ? `[^${firsts.join('')}]` : '.',
    ...(names.includes('') ? [] : ['$']),
    ...firsts.map((first) => first + noneOf(rests(first))),
  ];
  return `(${choices.join('|')})`;
}
