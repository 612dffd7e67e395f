// Runs inside opencode. It relays events to tori and holds no policy; an exception before a tool blocks the call.
import { pluginRelay } from '../lib/agents/shared/plugin-relay.ts';

interface Input {
  directory: string;
  client: { tui: { showToast(request: object): Promise<unknown> } };
}

interface Options {
  relayFile: string;
  /** The permission that denies every tool until this plugin has loaded. */
  lock: string;
  /** What the variable that names this plugin held before, for the commands that opencode starts. */
  ownConfig: string;
  /** A folder that belongs first on those commands' PATH. */
  gitShim?: string;
}

interface BusEvent {
  type: string;
  properties?: { part?: { state?: { status?: string } } };
}

interface Part {
  id: string;
  sessionID: string;
  messageID: string;
}

export async function tori(
  { directory, client }: Input,
  { relayFile, lock, ownConfig, gitShim }: Options,
): Promise<object> {
  const { report, gate, drained } = pluginRelay(relayFile);

  return {
    async config(config: { permission?: object }) {
      Reflect.deleteProperty(config.permission ?? {}, lock);
      await report('config', { permission: config.permission });
    },
    async 'chat.message'(input: object, output: { parts: Part[] }) {
      const text = await report('chat.message', { input, output });
      const [last] = output.parts.slice(-1);
      if (!text || !last) return;
      const note = {
        id: `${last.id}t`,
        sessionID: last.sessionID,
        messageID: last.messageID,
        type: 'text',
        synthetic: true,
        text,
      };
      output.parts.push(note);
    },
    async 'tool.execute.before'(input: object, output: object) {
      const reason = await gate('tool.execute.before', { input, output, directory });
      if (reason) throw new Error(reason);
    },
    async 'tool.execute.after'(input: object, output: object) {
      void report('tool.execute.after', { input, output: { ...output } });
    },
    async 'shell.env'(_: object, output: { env: Record<string, string> }) {
      output.env.OPENCODE_CONFIG_CONTENT = ownConfig;
      if (gitShim) output.env.PATH = `${gitShim}:${output.env.PATH ?? process.env.PATH}`;
    },
    async event({ event }: { event: BusEvent }) {
      if (!/^session\.(created|error|idle)$/.test(event.type) && event.properties?.part?.state?.status !== 'error')
        return;
      const message = await report('event', event);
      if (message) await client.tui.showToast({ body: { message, variant: 'info' } }).catch(() => {});
    },
    dispose: drained,
  };
}
