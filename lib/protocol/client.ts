import fs from 'node:fs';
import { connect } from 'node:net';
import { codeOf, ToriError } from '../errors.ts';
import { type RunInfo, tokenFile } from '../runs/folders.ts';
import type { Result } from './call.ts';
import { readLine, type Response, tooLarge } from './frame.ts';
import { LIMITS } from './limits.ts';
import { Refusal } from './refusal.ts';

const LONGEST_ANSWER = 16 * 1024 * 1024;
const TIMEOUT_MS = 30_000;

export interface RequestOptions {
  /** Call as that session, with its token. Otherwise the call is a person's. */
  asSession?: boolean;
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Calls a method on a running session's socket. */
export async function request<Name extends string>(
  run: RunInfo,
  method: Name,
  params: unknown = {},
  { asSession, timeoutMs = TIMEOUT_MS, signal }: RequestOptions = {},
): Promise<Result<Name>> {
  const line = JSON.stringify({ method, params, token: asSession ? tokenOf(run) : undefined });
  if (Buffer.byteLength(line) > LIMITS.requestBytes) throw tooLarge();
  let failure: unknown;
  const socket = connect({ path: run.socket, signal }).on('error', (error) => (failure = error));
  socket.write(`${line}\n`);
  const answer = await readLine(socket, LONGEST_ANSWER, timeoutMs)
    .catch(() =>
      Promise.reject(new ToriError('The session does not answer. If it is suspended, bring it back with fg.')),
    )
    .finally(() => socket.destroy());
  if (!answer) throw /^(EAGAIN|EPIPE|ECONNRESET)$/.test(codeOf(failure) ?? '') ? busy() : ended();
  const response = JSON.parse(answer.toString()) as Response;
  if ('result' in response) return response.result as Result<Name>;
  const { code, message } = response.error;
  throw code === 'failed' ? new ToriError(message) : new Refusal(code, message);
}

function tokenOf(run: RunInfo): string {
  try {
    return fs.readFileSync(tokenFile(run.folder), 'utf8');
  } catch {
    throw ended();
  }
}

const ended = (): ToriError => new ToriError('The session has ended.');
const busy = (): Refusal => new Refusal('too-many', 'The session has too many requests. Wait, and try again.');
