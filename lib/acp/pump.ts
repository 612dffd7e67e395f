import { warn } from '../cli/output.ts';
import { messageOf } from '../errors.ts';
import { type Message, messagesIn, type Peer } from './peer.ts';
import type { Handler } from './router.ts';

export interface Direction {
  from: Peer;
  to: Peer;
  handlerOf(message: Message): Handler | undefined;
  /** Takes a line that is not JSON-RPC. */
  stray(line: Buffer): void | Promise<void>;
}

/** Carries one side's lines to the other, in order. A request on which tori fails is refused, never passed on. */
export async function pump(lines: AsyncIterable<Buffer>, { from, to, handlerOf, stray }: Direction): Promise<void> {
  const respond = async (response: Message): Promise<void> => {
    const passes = await from.heard(response).catch((error) => (warn(messageOf(error)), true));
    if (passes) await to.forward(response);
  };
  const concern = (message: Message): Handler | undefined =>
    from.isAwaited(message) ? () => respond(message) : handlerOf(message);

  for await (const line of lines) {
    const messages = messagesIn(line);
    if (!messages) await stray(line);
    else if (!messages.some(concern)) await to.write(line);
    else {
      for (const message of messages) {
        try {
          const handle = concern(message);
          await (handle ? handle() : to.forward(message));
        } catch (error) {
          warn(messageOf(error));
          from.refuse(message, `tori: ${messageOf(error)}`);
        }
      }
    }
  }
}
