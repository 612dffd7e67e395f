import type { Result } from '../../protocol/call.ts';
import type { Callable, Params } from '../../protocol/methods.ts';
import type { View } from '../watch.ts';

const KEY = 'tori-credential';
/** The server writes at least every ten seconds. */
const SILENCE_MS = 25_000;

export const isPaired = (): boolean => localStorage.getItem(KEY) !== null;

export async function pair(code: string, name: string): Promise<void> {
  const { credential } = await post<{ credential: string }>('/pair', { code, name });
  localStorage.setItem(KEY, credential);
}

export function call<Name extends Callable>(method: Name, params: Params[Name]): Promise<Result<Name>> {
  return post('/call', { method, params });
}

/** Settles when the connection ends, falls silent or is aborted. */
export async function watch(connection: AbortController, onView: (view: View) => void): Promise<void> {
  const watchdog = (): number => window.setTimeout(() => connection.abort(), SILENCE_MS);
  let timer = watchdog();
  try {
    const { body } = await send('/watch', { signal: connection.signal });
    const reader = (body as ReadableStream).pipeThrough(new TextDecoderStream()).getReader();
    let rest = '';
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(timer);
      timer = watchdog();
      const lines = chunk.value.split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? '';
      for (const line of lines.filter(Boolean)) onView(JSON.parse(line));
    }
  } finally {
    clearTimeout(timer);
    connection.abort();
  }
}

async function post<Value>(path: string, body: object): Promise<Value> {
  return (await (await send(path, { method: 'POST', body: JSON.stringify(body) })).json()).result;
}

async function send(path: string, options: RequestInit): Promise<Response> {
  const credential = localStorage.getItem(KEY);
  const headers = { 'content-type': 'application/json', ...(credential && { authorization: `Bearer ${credential}` }) };
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Error('No reply from your machine. Check that it is awake, and that remote access is on.');
  });
  if (response.ok) return response;
  if (response.status === 401) localStorage.removeItem(KEY);
  throw new Error((await response.json()).error);
}
