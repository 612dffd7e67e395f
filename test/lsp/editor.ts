// The editor's side of the language server protocol, written apart from tori's so that each checks the other.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { pathToFileURL } from 'node:url';

export const uri = (file) => pathToFileURL(file).href;

export function frame(message) {
  const body = JSON.stringify({ jsonrpc: '2.0', ...message });
  return `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
}

export function openEditor(file, args, options) {
  const child = spawn(file, args, options);
  const exited = once(child, 'close').then(([code]) => code);
  const events = new EventEmitter();
  const messages = [];
  let [rest, log, id] = [Buffer.alloc(0), '', 0];
  child.stdin.on('error', () => {});
  child.stderr.on('data', (chunk) => (log += chunk));
  child.stdout.on('data', (chunk) => {
    rest = Buffer.concat([rest, chunk]);
    for (let header; (header = /^Content-Length: (\d+)\r\n(.+\r\n)?\r\n/.exec(rest.toString('latin1', 0, 200)));) {
      const end = header[0].length + Number(header[1]);
      if (rest.length < end) break;
      messages.push(JSON.parse(rest.subarray(header[0].length, end)));
      rest = rest.subarray(end);
    }
    events.emit('more');
  });

  async function waitFor(wanted) {
    while (!messages.some(wanted)) {
      if ((await Promise.race([once(events, 'more'), exited.then(() => 'over')])) === 'over' && !messages.some(wanted))
        throw new Error(`The server ended. It said:\n${log}\n${JSON.stringify(messages)}`);
    }
    return messages.find(wanted);
  }
  const notify = (method, params) => child.stdin.write(frame({ method, params }));
  function request(method, params) {
    const own = ++id;
    child.stdin.write(frame({ id: own, method, params }));
    const answer = waitFor((message) => message.id === own && !message.method);
    answer.catch(() => {});
    return answer;
  }
  return {
    child,
    exited,
    messages,
    notify,
    request,
    waitFor,
    log: () => log,
    initialize: (root) => request('initialize', { processId: null, rootUri: root && uri(root), capabilities: {} }),
    told: (text) => waitFor(({ method, params }) => method === 'window/showMessage' && params.message.includes(text)),
  };
}
