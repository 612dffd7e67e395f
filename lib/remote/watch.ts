// The sessions and the inbox as a stream: a line of JSON whenever they change.
import type { ServerResponse } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { callMethod, type Result } from '../protocol/call.ts';
import type { Caller } from '../protocol/caller.ts';
import { begin } from './http.ts';

const POLL_MS = 1000;
/** An empty line this often lets both ends notice a connection that has died. */
const QUIET_POLLS = 10;

export interface View {
  sessions: Result<'session.list'>;
  inbox: Result<'inbox.list'>;
}

export async function streamView(caller: Caller, response: ServerResponse): Promise<void> {
  let last = '';
  for (let polls = 0; !response.destroyed; polls++) {
    // A reader that has stalled gets the latest view when it catches up, and nothing piles up meanwhile.
    if (!response.writableNeedDrain) {
      const view: View = {
        sessions: await callMethod(caller, 'session.list'),
        inbox: await callMethod(caller, 'inbox.list'),
      };
      if (!response.headersSent) begin(response, 'application/x-ndjson');
      if (last !== (last = JSON.stringify(view))) response.write(`${last}\n`);
      else if (polls % QUIET_POLLS === 0) response.write('\n');
    }
    await setTimeout(POLL_MS, undefined, { ref: false });
  }
}
