import { readFileSync } from 'node:fs';
import { connect } from 'node:net';

const SILENT =
  'tori is not answering, so this call did not run. Stop, and tell the person to start again with tori wrap.';

/** What hooks/relay.sh does, for a plugin inside an agent's own process. It rejects on any failure. */
export function relay(relayFile: string, hook: string, payload: unknown): Promise<string> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error(SILENT));
    let fields: string[];
    try {
      fields = readFileSync(relayFile, 'utf8').trimEnd().split(' ');
    } catch {
      return fail();
    }
    const [port, greeting, proof, patience] = fields;
    const body = `${JSON.stringify(payload)}\0`;
    const socket = connect({ host: '127.0.0.1', port: Number(port), noDelay: true }).setEncoding('utf8');
    socket.setTimeout(Number(patience) * 1000, () => socket.destroy());
    socket.on('error', fail).on('close', fail).write(`${greeting} ${hook}\n`);
    let proved = false;
    let text = '';
    socket.on('data', (chunk: string) => {
      text += chunk;
      if (!proved && text.includes('\n')) {
        if (text !== `${proof}\n`) return void socket.destroy();
        [proved, text] = [true, ''];
        socket.write(body);
      } else if (proved && text.endsWith('\0')) {
        const answer = text.trimStart().slice(0, -1);
        if (answer.startsWith('+')) resolve(answer.slice(1));
        else reject(new Error(answer.slice(1)));
        socket.destroy();
      }
    });
  });
}
