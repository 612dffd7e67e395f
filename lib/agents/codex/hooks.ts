// Codex's hooks, and what its transcript adds to them, become events.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call, Outcome, Status } from '../../session/events.ts';
import type { Fields } from '../../settings/parse.ts';
import type { Host, Launch } from '../adapter.ts';
import { codexCall, codexOutcome } from './tools.ts';
import { absolute, objectOf, required, textOf, textsIn } from '../shared/payload.ts';
import { followTranscripts } from '../shared/transcript.ts';
import { Turns } from '../shared/turns.ts';

const STARTS = { resume: 'resumed', fork: 'resumed', clear: 'cleared', compact: 'compacted' } as const;
/** The transcript is written by another thread, so a command's exit may get there just after its hook. */
const EXIT_WAITS_MS = [1, 2, 5, 10, 30, 100, 300];
/** A patch has no hook for its result, so the transcript is read after this long, and less and less often while Codex asks. */
const PATCH_POLL_MS = 15;

export function codexHooks(host: Host, run: { images: string[]; forkOf?: string }): Pick<Launch, 'onHook' | 'close'> {
  const turns = new Turns(host, unfinished);
  const started = new Date().toISOString();
  const transcripts = new Set<string>();
  const images = run.images.map((file) => absolute(file, host.cwd));
  const awaited = new WeakSet<Call>();
  /** A patch sent through the shell is a second call. Its hook has the one id and the transcript the other. */
  const twins = new Map<string, string>();
  let conversation: string | undefined;
  let sandboxed = true;

  const end = async (id: string, outcome: Outcome): Promise<void> => {
    await turns.finish(id, outcome);
    await turns.finish(twins.get(id), { status: outcome.status });
  };

  const follow = followTranscripts(/"type":"(item_completed|turn_context|\w+_call_output)"/, async (record) => {
    if (textOf(record.timestamp) < started) return;
    const payload = objectOf(record.payload);
    const item = objectOf(payload.item);
    const id = textOf(item.id);
    if (record.type === 'turn_context') {
      sandboxed =
        objectOf(payload.sandbox_policy).type !== 'danger-full-access' || payload.approval_policy === 'untrusted';
    } else if (item.type === 'CommandExecution' || item.type === 'FileChange') {
      await end(id, codexOutcome(item));
    } else if (payload.call_id) {
      // The model has had its answer, so no hook is on its way but a command's.
      const call = turns.open.get(textOf(payload.call_id));
      await turns.finish(call?.id, call?.tool === 'shell' ? toldOf(textsIn(payload.output)) : { status: 'failed' });
    } else if (item.type === 'WebSearch') {
      await turns.gate(codexCall(id, 'web_search', item, host.cwd), {
        agentChecks: false,
        agentAsks: false,
        ran: true,
      });
      await turns.finish(id, { status: 'ok' });
    }
  });
  const catchUp = async (): Promise<void> => {
    for (const file of transcripts) await follow(file);
  };

  const catchUpWhile = async (isLate: () => boolean, waits: number[]): Promise<void> => {
    for (const wait of waits) if (isLate()) await sleep(wait).then(catchUp);
  };
  /** Codex does not wait for the result of a command or a patch to be taken. One that is still running is waited for only once. */
  const awaitEarlier = (calls: Call[]): Promise<void> => {
    for (const call of calls) awaited.add(call);
    return catchUpWhile(() => calls.some(({ id }) => turns.open.has(id)), EXIT_WAITS_MS.slice(0, -1));
  };
  const unreported = (subagent: string | undefined): Call[] =>
    [...turns.open.values()].filter(
      (call) => (call.tool === 'shell' || isPatch(call)) && call.subagent === subagent && !awaited.has(call),
    );

  const finish = async (payload: Fields): Promise<void> => {
    const id = textOf(payload.tool_use_id);
    if (payload.tool_name === 'Bash' && payload.transcript_path)
      await catchUpWhile(() => turns.isRunning(id), EXIT_WAITS_MS);
    const status = objectOf(payload.tool_response).isError ? 'failed' : 'ok';
    await end(id, { status, output: textsIn(payload.tool_response) });
  };
  const followPatch = async (id: string, sender: string): Promise<void> => {
    if (turns.open.get(sender)?.tool === 'shell') twins.set(id, sender).set(sender, id);
    for (let round = 1; turns.open.has(id); round++)
      await sleep(Math.min(round, 10) * PATCH_POLL_MS, undefined, { ref: false }).then(catchUp);
  };

  const onHook = async (hook: string, raw: unknown): Promise<string> => {
    const payload = objectOf(raw);
    const subagent = textOf(payload.agent_id) || undefined;
    if (typeof payload.transcript_path === 'string') transcripts.add(payload.transcript_path);
    await catchUp();
    if (hook === 'PreToolUse') {
      const [id, name, cwd] = [
        required(payload, 'tool_use_id'),
        required(payload, 'tool_name'),
        required(payload, 'cwd'),
      ];
      const call = { ...codexCall(id, name, payload.tool_input, cwd), subagent };
      // An earlier command may have tainted this call. A patch sent through the shell is part of its command.
      const earlier = unreported(subagent).filter((each) => each.id !== payload.parent_tool_use_id);
      if (earlier.length > 0 && host.mayChange(call)) await awaitEarlier(earlier);
      const agentChecks = sandboxed && payload.permission_mode !== 'bypassPermissions';
      const { decision, message } = await turns.gate(call, { agentChecks, agentAsks: false });
      // The next hook reads the transcript too, and can report a failure.
      if (isPatch(call)) followPatch(id, textOf(payload.parent_tool_use_id)).catch(() => {});
      // Codex reports any answer but "deny" as a broken hook.
      return decision === 'allow'
        ? ''
        : answer(hook, { permissionDecision: 'deny', permissionDecisionReason: message });
    }
    if (hook === 'PostToolUse') await finish(payload);
    if (subagent) return '';
    switch (hook) {
      case 'SessionStart': {
        const forkOf = payload.source === 'fork' ? (conversation ?? run.forkOf) : conversation ? undefined : run.forkOf;
        conversation = textOf(payload.session_id);
        await host.send({
          type: 'hello',
          conversation,
          start: STARTS[payload.source as keyof typeof STARTS] ?? 'new',
          forkOf,
        });
        break;
      }
      case 'UserPromptSubmit': {
        const additionalContext = await turns.start(textOf(payload.prompt), images.splice(0));
        return additionalContext ? answer(hook, { additionalContext }) : '';
      }
      case 'Stop':
        await awaitEarlier(unreported(undefined));
        return JSON.stringify({ systemMessage: await turns.end('done') });
      case 'Interrupt':
        await turns.end('interrupted');
    }
    return '';
  };
  return { onHook, close: () => catchUp().then(turns.close) };
}

function isPatch({ name }: Call): boolean {
  return name === 'apply_patch';
}

/** How a command went, from the heading of what the model was told. */
function toldOf(text: string): Outcome {
  const [heading = ''] = text.split(/^Output:/m, 1);
  const exit = /^Process exited with code (-?\d+)$/m.exec(heading)?.[1];
  if (exit) return codexOutcome({ exit_code: Number(exit), aggregated_output: text.slice(heading.length) });
  return { status: /^Process running with session ID|aborted by user/m.test(heading) ? 'background' : 'rejected' };
}

/** A command that outlasts its yield time goes on in the background. Any other tool that fails fires no hook. */
function unfinished(interrupted: boolean, { tool }: Call): Status {
  if (tool === 'shell') return 'background';
  return interrupted ? 'interrupted' : 'failed';
}

function answer(hookEventName: string, fields: object): string {
  return JSON.stringify({ hookSpecificOutput: { hookEventName, ...fields } });
}
