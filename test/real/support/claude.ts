// The real Claude Code, in a sandbox, talking to a scripted model on loopback.
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';

export const AGENTS_BIN = path.join(import.meta.dirname, '../agents/node_modules/.bin');
export const CLAUDE = path.join(AGENTS_BIN, 'claude');
const KEY = 'sk-ant-dummy-00000000000000000000';

/**
 * Starts the model and points the sandbox's Claude Code at it. `scripts` maps a name to steps; a prompt picks its
 * script with `[script:name]`. A step is `{tool, input}`, or an array of them for parallel calls, or a function that
 * returns either when its turn comes. After the last step the model says `done:name`.
 */
export async function scriptClaude(box, scripts) {
  if (Object.values(os.networkInterfaces()).some((list) => list.some((address) => !address.internal))) {
    throw new Error('Real agents run only in a loopback-only network. Start this with scripts/isolate.sh.');
  }
  const requests = [];
  const results = new Map();
  const server = http.createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString() || '{}');
    if (!request.url.includes('/v1/messages') || request.url.includes('count_tokens')) {
      return response.writeHead(200, { 'content-type': 'application/json' }).end('{"input_tokens":1}');
    }
    if (body.tools?.length) requests.push({ at: performance.now() });
    for (const block of body.messages.flatMap(blocksOf)) {
      if (block.type === 'tool_result') results.set(block.tool_use_id, JSON.stringify(block.content));
    }
    answer(response, body, await nextContent(body, scripts));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));

  Object.assign(box.env, {
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_TMPDIR: box.temp,
  });
  box.writeHome({
    '.claude.json': {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
      projects: { [box.project]: { hasTrustDialogAccepted: true } },
    },
  });
  return {
    /** When each request for the next step came. */
    requests,
    /** Everything that the model was told about its calls. */
    told: () => [...results.values()].join('\n'),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

function blocksOf(message) {
  return typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : message.content;
}

let calls = 0;

async function nextContent({ messages, tools }, scripts) {
  const markers = messages.map((message) =>
    blocksOf(message)
      .filter((block) => message.role === 'user' && block.type === 'text')
      .flatMap((block) => [...block.text.matchAll(/\[script:([\w-]+)\]/g)])
      .at(-1),
  );
  const start = markers.findLastIndex(Boolean);
  // A request without tools is a side job, such as a title.
  if (start < 0 || !tools?.length) return [{ type: 'text', text: 'ok' }];
  const name = markers[start][1];
  const next = scripts[name]?.[messages.slice(start).filter((message) => message.role === 'assistant').length];
  const step = typeof next === 'function' ? await next() : next;
  if (!step) return [{ type: 'text', text: `done:${name}` }];
  return [step]
    .flat()
    .map(({ tool, input }) => ({ type: 'tool_use', id: `toolu_${name}_${calls++}`, name: tool, input }));
}

function answer(response, { model, stream }, content) {
  const stop = { stop_reason: content[0].type === 'tool_use' ? 'tool_use' : 'end_turn', stop_sequence: null };
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${calls++}`, type: 'message', role: 'assistant', model, usage };
  response.writeHead(200, { 'content-type': stream ? 'text/event-stream' : 'application/json' });
  if (!stream) return response.end(JSON.stringify({ ...message, ...stop, content }));

  const events = [['message_start', { message: { ...message, content: [], stop_reason: null } }]];
  content.forEach((block, index) => {
    const [empty, delta] =
      block.type === 'text'
        ? [{ text: '' }, { type: 'text_delta', text: block.text }]
        : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
    events.push(
      ['content_block_start', { index, content_block: { ...block, ...empty } }],
      ['content_block_delta', { index, delta }],
      ['content_block_stop', { index }],
    );
  });
  events.push(['message_delta', { delta: stop, usage }], ['message_stop', {}]);
  response.end(events.map(([type, data]) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`).join(''));
}
