// A scripted model on loopback, in the wire formats of the agents beside Claude Code.
import http from 'node:http';
import os from 'node:os';

/**
 * `scripts` maps a name to steps, and a prompt picks its script with `[script:name]`. A step is `{tool, input}`, or a
 * function that returns one when its turn comes. After the last step the model says `done:name`.
 */
export async function scriptModel(format, scripts) {
  if (Object.values(os.networkInterfaces()).some((list) => list.some((address) => !address.internal))) {
    throw new Error('Real agents run only in a loopback-only network. Start this with scripts/isolate.sh.');
  }
  const requests = [];
  const results = new Set();
  let ids = 0;
  const server = http.createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString() || '{}');
    if (!format.path.test(request.url)) return response.writeHead(404).end();
    const { entries, offersTools } = format.read(body);
    for (const { result } of entries) if (result !== undefined) results.add(JSON.stringify(result));

    const markers = entries.map(({ prompt }) => [...(prompt ?? '').matchAll(/\[script:([\w-]+)\]/g)].at(-1)?.[1]);
    const start = markers.findLastIndex(Boolean);
    // A request without tools is a side job, such as a title.
    const name = offersTools ? markers[start] : undefined;
    if (name) requests.push({ at: performance.now(), body });
    const next = scripts[name]?.[entries.slice(start).filter(({ call }) => call).length];
    const step = typeof next === 'function' ? await next() : next;
    const reply = format.write({ step, text: name ? `done:${name}` : 'ok', id: `call_${ids++}` }, body, request.url);
    if (!Array.isArray(reply))
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
    const events = reply.map(
      (event) =>
        `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`,
    );
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join(''));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** When each request for the next step came. */
    requests,
    /** Everything that the model was told about its calls. */
    told: () => [...results].join('\n'),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

export const CHAT_COMPLETIONS = {
  path: /\/chat\/completions$/,
  read: ({ messages, tools }) => ({
    offersTools: tools?.length > 0,
    entries: messages.map(({ role, content, tool_calls }) => ({
      prompt: role === 'user' ? JSON.stringify(content) : undefined,
      call: tool_calls?.length > 0,
      result: role === 'tool' ? content : undefined,
    })),
  }),
  write({ step, text, id }, { model, stream }) {
    const call = step && {
      index: 0,
      id,
      type: 'function',
      function: { name: step.tool, arguments: JSON.stringify(step.input) },
    };
    const message = { role: 'assistant', ...(call ? { tool_calls: [call] } : { content: text }) };
    const finish_reason = call ? 'tool_calls' : 'stop';
    const head = {
      id: `chat_${id}`,
      created: 1,
      model,
      usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
    };
    if (!stream) return { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }] };
    const chunk = (choice) => ({ ...head, object: 'chat.completion.chunk', choices: [{ index: 0, ...choice }] });
    return [chunk({ delta: message }), chunk({ delta: {}, finish_reason }), '[DONE]'];
  },
};

/** A step's input may be text, for a free-form tool. `hosted` is an item that the service ran before the call. */
export const RESPONSES = {
  path: /\/responses$/,
  read: ({ input, tools, text }) => ({
    offersTools: (tools?.length > 0 || input.some((item) => item.tools)) && !text?.format,
    entries: input.map((item) => ({
      prompt: item.role === 'user' || item.type === 'agent_message' ? JSON.stringify(item.content) : undefined,
      call: /^(function|custom_tool)_call$/.test(item.type),
      result: item.type?.endsWith('call_output') ? item.output : undefined,
    })),
  }),
  write({ step, text, id }) {
    const call = { call_id: id, name: step?.tool, namespace: step?.namespace };
    const item = !step
      ? { type: 'message', role: 'assistant', id: `msg_${id}`, content: [{ type: 'output_text', text }] }
      : typeof step.input === 'string'
        ? { type: 'custom_tool_call', ...call, input: step.input }
        : { type: 'function_call', ...call, arguments: JSON.stringify(step.input) };
    const response = { id: `resp_${id}`, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } };
    const items = [step?.hosted ?? [], item].flat().map((each) => ({ type: 'response.output_item.done', item: each }));
    return [{ type: 'response.created', response }, ...items, { type: 'response.completed', response }];
  },
};

export const GENERATE_CONTENT = {
  path: /:(streamG|g)enerateContent/,
  read: ({ contents, tools }) => ({
    offersTools: tools?.some((tool) => tool.functionDeclarations?.length > 0),
    entries: contents.flatMap(({ role, parts }) =>
      parts.map((part) => ({
        prompt: role === 'user' ? part.text : undefined,
        call: part.functionCall,
        result: part.functionResponse?.response,
      })),
    ),
  }),
  write({ step, text, id }, { generationConfig }, url) {
    const said = generationConfig?.responseMimeType === 'application/json' ? '{}' : text;
    const part = step ? { functionCall: { id, name: step.tool, args: step.input } } : { text: said };
    const reply = {
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    };
    return url.includes(':stream') ? [reply] : reply;
  },
};
