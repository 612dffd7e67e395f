// Transcripts in the shapes that the agents have written over time.
export const jsonLines = (rows) =>
  rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify(row)}\n`).join('');

let clock = Date.parse('2026-03-01T10:00:00Z');
const now = () => new Date((clock += 1000)).toISOString();

export function claudeRows(cwd, common = {}) {
  const row = (type, content, more) => ({
    type,
    cwd,
    sessionId: 'conversation-1',
    version: '2.0.30',
    timestamp: now(),
    message: { role: type, content },
    ...common,
    ...more,
  });
  const use = (id, name, input) => row('assistant', [{ type: 'tool_use', id, name, input }]);
  const result = (id, content, { is_error, ...more } = {}) =>
    row('user', [{ type: 'tool_result', tool_use_id: id, content, is_error }], more);
  const call = (name, input, content = '', more = {}) => {
    const id = `toolu_${clock}`;
    return [use(id, name, input), result(id, content, more)];
  };
  return { row, use, result, call, prompt: (text, more) => row('user', text, more) };
}

/** Without the envelope, as Codex first wrote them, rows have no times and the first has no type. */
export function codexRows(cwd, { envelope = true, id = 'thread-1', meta = {} } = {}) {
  const wrap = (type, payload) => (envelope ? { timestamp: now(), type, payload } : payload);
  const item = (payload) => wrap('response_item', payload);
  const prompt = (text) => item({ type: 'message', role: 'user', content: [{ type: 'input_text', text }] });
  const call = (name, args, output) => {
    const call_id = `call_${clock++}`;
    const free = typeof args === 'string';
    const type = free ? 'custom_tool_call' : 'function_call';
    const input = free ? { input: args } : { arguments: JSON.stringify(args) };
    return [item({ type, name, call_id, ...input }), item({ type: `${type}_output`, call_id, output })];
  };
  const head = [
    wrap('session_meta', { id, timestamp: now(), instructions: null, ...(envelope && { cwd }), ...meta }),
    ...(envelope ? [] : [{ record_type: 'state' }]),
    prompt(`<environment_context>\n  <cwd>${cwd}</cwd>\n</environment_context>`),
  ];
  return { head, prompt, call, event: (payload) => wrap('event_msg', payload) };
}
