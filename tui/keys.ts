// Every key. The hints on the screen, the help and the reference in the docs all come from this table.

export interface Binding {
  group: string;
  keys: string[];
  help: string;
  /** Its word in the bottom line, where it has one. */
  hint?: string;
}

type Row = [keys: string, help: string, hint?: string];

const TABLE = {
  ...group('Moving', {
    down: ['down j', 'Down'],
    up: ['up k', 'Up'],
    pageDown: ['pagedown space ctrl-d', 'A page down'],
    pageUp: ['pageup b ctrl-u', 'A page up'],
    first: ['home g', 'To the first'],
    last: ['end G', 'To the last. In a running session the cursor then follows'],
    open: ['enter', 'Open what is selected', 'open'],
    right: ['right l', 'Open it, or go to the next tab'],
    left: ['left h', 'Go to the previous tab, or back'],
    back: ['escape', 'Clear the search or filter, or go back', 'back'],
  }),
  ...group('Lists', {
    next: ['n', 'To the next mark', 'next mark'],
    previous: ['N', 'To the previous mark'],
    filter: ['f', 'Go through the filters', 'filter'],
    search: ['/', 'Search as you type', 'search'],
  }),
  ...group('A session', {
    tab: ['tab', "Go through a turn's summary, calls and diff", 'next tab'],
    summary: ['1', "The turn's summary, with the evidence for each mark"],
    calls: ['2', "The turn's calls, with the gate's decisions"],
    diff: ['d 3', "The turn's diff", 'diff'],
    nextTurn: [']', 'From inside a turn, to the next'],
    previousTurn: ['[', 'From inside a turn, to the previous'],
    undo: ['u', 'Undo the selected file, or else the turn, after a preview', 'undo'],
    undoTurn: ['U', 'Undo the turn, after a preview'],
    about: ['i', 'About the session, and what tori could not see'],
  }),
  ...group('A diff', {
    nextHunk: ['n', 'To the next hunk, or the next match of a search', 'next'],
    previousHunk: ['N', 'To the previous hunk or match'],
    nextFile: ['} J', 'To the next file'],
    previousFile: ['{ K', 'To the previous file'],
    comment: ['c', "Write a comment for the running agent's prompt", 'comment'],
  }),
  ...group('Projects', {
    trust: ['t', 'Show what the project would run, and trust it', 'trust'],
    revoke: ['r', 'Revoke its trust', 'revoke'],
    revokeAll: ['R', 'Revoke every project', 'revoke all'],
    accept: ['a', 'Show its proposal, and accept it', 'accept'],
    forget: ['A', 'Take back what you accepted'],
    editChecks: ['e', 'Edit its check list', 'checks'],
    resetChecks: ['D', 'Reset its check list to the defaults', 'defaults'],
  }),
  ...group('The inbox', {
    allow: ['a', 'Show an ask or a draft in full, and allow or approve it', 'allow'],
    deny: ['d', 'Deny it, with a note for the model', 'deny'],
    carryOut: ['S', 'Show a draft in full, approve it and send it now', 'send now'],
    dismiss: ['x', 'Dismiss what was declined or has finished', 'dismiss'],
    untaint: ['t', 'Clear the taint of its sessions', 'clear taint'],
    review: ['r', 'Review its session', 'review'],
  }),
  ...group('Questions and text', {
    yes: ['y', 'Go ahead', 'yes'],
    no: ['n escape q', 'Change nothing', 'no'],
    close: ['escape q enter left h', 'Close a page of text, or the switches', 'close'],
    toggle: ['space enter', 'Switch a mark off or on', 'switch'],
    done: ['enter', 'End a search, keeping its result, or a note', 'done'],
    send: ['enter', "Place the comment at the agent's prompt, unsubmitted", "place at the agent's prompt"],
    newLine: ['ctrl-j', 'Start a new line in a comment', 'new line'],
    save: ['ctrl-s', 'Save the check list', 'save'],
    cancel: ['escape', 'Drop what you typed', 'cancel'],
  }),
  ...group('Everywhere', {
    sessions: ['s', 'The sessions of every project', 'sessions'],
    projects: ['p', 'Projects', 'projects'],
    inbox: ['I', 'The inbox'],
    switches: ['m', 'Switch the three marks off and on', 'marks'],
    help: ['?', 'Help', 'help'],
    quit: ['q', 'Quit', 'quit'],
    interrupt: ['ctrl-c', 'Quit, even while typing'],
    suspend: ['ctrl-z', 'Suspend'],
    redraw: ['ctrl-l', 'Draw the screen again'],
  }),
};

export type Action = keyof typeof TABLE;
/** What a screen can do now. The first action that has a key gets it, and hints are shown in this order. */
export type Actions = Partial<Record<Action, (() => unknown) | undefined>>;

export const KEYS: Readonly<Record<Action, Binding>> = TABLE;

const LABELS: Readonly<Record<string, string>> = {
  up: '↑',
  down: '↓',
  left: '←',
  right: '→',
  escape: 'Esc',
  pagedown: 'PgDn',
  pageup: 'PgUp',
};

export function keyLabel(key: string): string {
  return LABELS[key] ?? (key.length === 1 ? key : key.replace(/\b\w/g, (letter) => letter.toUpperCase()));
}

export function bindingsByGroup(): [group: string, bindings: Binding[]][] {
  const bindings = Object.values(KEYS);
  return [...new Set(bindings.map(({ group }) => group))].map((name) => [
    name,
    bindings.filter(({ group }) => group === name),
  ]);
}

function group<Name extends string>(name: string, rows: Record<Name, Row>): Record<Name, Binding> {
  const entries = Object.entries<Row>(rows).map(([action, [keys, help, hint]]) => [
    action,
    { group: name, keys: keys.split(' '), help, hint },
  ]);
  return Object.fromEntries(entries);
}
