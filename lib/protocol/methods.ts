// Everything that can be asked of tori, and who may ask. No right is checked anywhere but against this table.
import * as v from 'valibot';
import { intent } from '../approvals/intent.ts';
import type { Role } from './caller.ts';

export interface Method {
  summary: string;
  /** As the subject of a refusal: "Trusting a folder". */
  action: string;
  roles: readonly Role[];
  /** Without these it has no handler: it is done by tori's own commands, in the caller's process, and in no other way. */
  params?: v.ObjectEntries;
  /** A session's socket serves it. */
  socket?: true;
  /** Its name in `tori mcp`. */
  tool?: string;
  /** `polled`: repeats are counted into one line. `own`: its work writes a fuller line than the call could. */
  audit?: 'polled' | 'own';
}

const LONGEST_WAIT_SECONDS = 50;

const text = (about: string, most: number): v.GenericSchema<string> =>
  v.pipe(
    v.string(),
    v.nonEmpty('must not be empty'),
    v.maxLength(most, `may have ${most} characters at most`),
    v.description(about),
  );
const flag = (about: string): v.OptionalSchema<v.GenericSchema<boolean>, undefined> =>
  v.optional(v.pipe(v.boolean(), v.description(about)));
const id = (of: string): v.GenericSchema<string> => text(`The id of the ${of}`, 100);
const cwd = v.optional(text('The folder, if not the top of the working tree', 4096));

const PERSON = ['person'] as const;
const SESSIONS = ['agent', 'worker'] as const;
const LEADERS = ['person', 'agent'] as const;
const EVERYONE = ['person', 'agent', 'worker', 'device'] as const;

const TABLE = {
  'session.role': {
    summary: "The caller's role, and the methods that it may call on the socket",
    action: 'Asking for a role',
    roles: [...PERSON, ...SESSIONS],
    params: {},
    socket: true,
    audit: 'polled',
  },
  'session.turn': {
    summary:
      'The verdict and marks of your current turn: whether a check has passed since your last change, files changed unread, secrets touched, and taint',
    action: "Reading a session's turn",
    roles: SESSIONS,
    params: {},
    socket: true,
    tool: 'turn',
    audit: 'polled',
  },
  'session.explain': {
    summary: 'What the gate would say to a shell command in this session, and why. It runs nothing',
    action: "Asking a session's gate",
    roles: [...PERSON, ...SESSIONS],
    params: { command: text('The command line', 32_000), cwd },
    socket: true,
    tool: 'explain',
    audit: 'polled',
  },
  'session.snapshot': {
    summary: 'Takes a snapshot of the working tree, to which `tori undo <id>` returns',
    action: "Taking a session's snapshot",
    roles: SESSIONS,
    params: {},
    socket: true,
    tool: 'snapshot',
  },
  'approval.request': {
    summary:
      'Leaves a draft of a push, a pull request, a review or a merge for a person to approve. Nothing is sent yet',
    action: 'Asking for an approval',
    roles: SESSIONS,
    params: { draft: v.pipe(intent, v.description('Exactly what is to be done')), cwd },
    socket: true,
    tool: 'request_approval',
  },
  'approval.wait': {
    summary: "Waits for the person's answer to your draft, and gives its state. Call it again while that is `waiting`",
    action: 'Waiting for an approval',
    roles: SESSIONS,
    params: {
      id: id('draft'),
      seconds: v.optional(
        v.pipe(v.number(), v.minValue(0), v.maxValue(LONGEST_WAIT_SECONDS), v.description('How long to wait at most')),
        LONGEST_WAIT_SECONDS,
      ),
    },
    socket: true,
    tool: 'wait_for_approval',
    audit: 'polled',
  },
  'approval.spend': {
    summary: 'Has tori carry out your approved draft, exactly as approved. It works once',
    action: 'Spending an approval',
    roles: SESSIONS,
    params: { id: id('draft') },
    socket: true,
    tool: 'spend_approval',
    audit: 'own',
  },
  'worker.spawn': {
    summary:
      'Starts an agent in the background on one prompt. From a session it has no approver, no more rights than that session, and its taint',
    action: 'Starting a worker',
    roles: LEADERS,
    params: {
      prompt: text('The whole task', 30_000),
      agent: v.optional(text("The agent's name, if not the caller's own", 100)),
      auto: flag('Let it write and run programs. Only a session that has --auto can pass it on'),
      worktree: flag('Give it a worktree and a branch of its own'),
    },
    socket: true,
    tool: 'spawn_worker',
    audit: 'own',
  },
  'worker.steer': {
    summary: 'Gives a running worker an instruction, which it reads at its next tool call',
    action: 'Steering a worker',
    roles: LEADERS,
    params: { id: id('worker'), text: text('The instruction', 8000) },
    socket: true,
    tool: 'steer_worker',
    audit: 'own',
  },
  'worker.stop': {
    summary: 'Stops a worker. A session can stop only those that it started',
    action: 'Stopping a worker',
    roles: LEADERS,
    params: { id: id('worker') },
    socket: true,
    tool: 'stop_worker',
    audit: 'own',
  },
  'worker.list': {
    summary: 'The workers that this session started, each with its state',
    action: "Listing a session's workers",
    roles: LEADERS,
    params: {},
    socket: true,
    tool: 'list_workers',
    audit: 'polled',
  },
  'session.insert': {
    summary: "Places text at the agent's prompt, without submitting it",
    action: "Placing text at an agent's prompt",
    roles: PERSON,
    params: { text: v.string() },
    socket: true,
  },
  'session.untaint': {
    summary: "Clears the session's taint",
    action: 'Clearing taint',
    roles: PERSON,
    params: { by: v.optional(text('Who asked for it, if the caller passes that on', 200)) },
    socket: true,
    audit: 'own',
  },
  'session.list': {
    summary: 'The running sessions, each with its latest prompt, verdict and marks',
    action: 'Listing sessions',
    roles: EVERYONE,
    params: {},
    audit: 'polled',
  },
  'inbox.list': {
    summary: 'Waiting asks, drafts, declined calls and finished work',
    action: 'Reading the inbox',
    roles: EVERYONE,
    params: {},
    audit: 'polled',
  },
  'inbox.show': {
    summary: 'One item in full, a draft with its diff',
    action: 'Reading the inbox',
    roles: EVERYONE,
    params: { id: id('item') },
    audit: 'polled',
  },
  'inbox.answer': {
    summary: "Allows, denies, sends or dismisses an item, or clears its session's taint",
    action: 'Answering the inbox',
    roles: ['person', 'device'],
    params: {
      id: id('item'),
      choice: v.picklist(['allow', 'deny', 'send', 'untaint', 'dismiss']),
      note: v.optional(v.string()),
    },
    audit: 'own',
  },
  'trust.change': {
    summary: 'Trusts a folder, or takes trust back',
    action: 'Changing what is trusted',
    roles: PERSON,
  },
  'proposal.accept': {
    summary: 'Accepts what a project proposes, or takes that back',
    action: 'Accepting a proposal',
    roles: PERSON,
  },
  'settings.change': { summary: 'Changes a setting or a check list', action: 'Changing settings', roles: PERSON },
  'away.switch': { summary: '`tori away` and `tori back`', action: 'Going away or coming back', roles: PERSON },
  'autopilot.switch': {
    summary: 'Switches the autopilot, or changes its queue',
    action: 'Switching the autopilot or changing its queue',
    roles: PERSON,
  },
  'remote.change': {
    summary: 'Switches remote access, pairs a device or revokes one',
    action: 'Pairing or changing remote access',
    roles: PERSON,
  },
  'lsp.install': { summary: 'Installs a language server', action: 'Installing a language server', roles: PERSON },
  'undo.elsewhere': {
    summary: 'Undoes changes in a project other than the current one',
    action: 'Undoing changes in another project',
    roles: PERSON,
  },
} satisfies Record<string, Method>;

export type MethodName = keyof typeof TABLE;
export const METHODS: Readonly<Record<MethodName, Method>> = TABLE;

/** The methods that have a handler. */
export type Callable = {
  [Name in MethodName]: (typeof TABLE)[Name] extends { params: object } ? Name : never;
}[MethodName];
type Parsed<Entries> = Entries extends v.ObjectEntries
  ? v.InferOutput<v.StrictObjectSchema<Entries, undefined>>
  : never;
export type Params = { [Name in Callable]: Parsed<(typeof TABLE)[Name]['params']> };

export function methodsFor(role: Role): [MethodName, Method][] {
  return (Object.entries(METHODS) as [MethodName, Method][]).filter(([, { roles }]) => roles.includes(role));
}
