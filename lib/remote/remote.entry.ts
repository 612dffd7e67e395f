// The server's own process. It is told where to listen, and says once how that went.
import { codeOf, messageOf } from '../errors.ts';
import { serveRemote } from './server.ts';
import type { Started } from './switch.ts';

const listen = process.argv[2] ?? '';
const report = (started: Started): Promise<unknown> =>
  new Promise((sent) => process.send?.(started, undefined, undefined, sent));

process.title = 'tori remote';
try {
  const { address, stop } = await serveRemote(listen);
  process.once('SIGTERM', stop);
  await report({ address });
} catch (error) {
  await report({ problem: codeOf(error) === 'EADDRINUSE' ? 'another program has that port' : messageOf(error) });
  process.exit(1);
}
