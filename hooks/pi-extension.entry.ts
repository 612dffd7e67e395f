// Runs inside pi. It relays events to tori and holds no policy; an exception in `tool_call` blocks the call.
import { LOCK_OPTION } from '../lib/agents/shared/lock.ts';
import { pluginRelay } from '../lib/agents/shared/plugin-relay.ts';

interface Context {
  cwd: string;
  hasUI: boolean;
  ui: { notify(message: string, type: 'info'): void };
  sessionManager: {
    getSessionId(): string;
    getEntries(): { type: string }[];
    getHeader(): { parentSession?: string } | null;
  };
}

interface Pi {
  registerFlag(name: string, options: { type: 'string'; description: string }): void;
  on(name: string, handler: (event: Record<string, unknown>, context: Context) => unknown): void;
}

export default async function tori(pi: Pi): Promise<void> {
  const { report, gate, drained } = pluginRelay(process.env.TORI_RELAY ?? '');

  pi.registerFlag(LOCK_OPTION, { type: 'string', description: 'Given by tori wrap' });
  pi.on('tool_call', async (event, { cwd }) => {
    const reason = await gate('tool_call', { ...event, cwd });
    return reason ? { block: true, reason } : undefined;
  });
  pi.on('tool_result', ({ toolCallId, toolName, content, isError, structuredContent }) => {
    void report('tool_result', { toolCallId, toolName, content, isError, structuredContent });
  });
  pi.on('session_start', async ({ reason }, { sessionManager }) => {
    const resumed = sessionManager.getEntries().some(({ type }) => type === 'message');
    const parent = /_([^_/]+)\.jsonl$/.exec(sessionManager.getHeader()?.parentSession ?? '')?.[1];
    await report('session_start', { reason, session: sessionManager.getSessionId(), resumed, parent });
  });
  pi.on('before_agent_start', async ({ prompt }) => {
    const content = await report('before_agent_start', { prompt });
    return content ? { message: { customType: 'tori', content, display: false } } : undefined;
  });
  pi.on('agent_end', async ({ messages }, { hasUI, ui }) => {
    const aborted = (messages as { stopReason?: string }[]).at(-1)?.stopReason === 'aborted';
    const badges = await report('agent_end', { aborted });
    if (badges && hasUI) ui.notify(badges, 'info');
  });
  pi.on('session_shutdown', async () => void (await drained()));
  await report('load', {});
}
