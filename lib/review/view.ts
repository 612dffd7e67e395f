// What every screen and report shows of a session. Paths are relative to the project when inside it, else absolute.
// Text is as the agent or the repository gave it: whoever shows it makes it `visible`.
import type { CallRecord, ChangeRecord } from '../journal/records.ts';
import type { CheckRun, Claim, Verdict } from '../marks/marks.ts';
import type { Status } from '../session/events.ts';

export interface Review {
  session: SessionView;
  /** The worst of the turns', after settling. */
  verdict: Verdict | null;
  /** The marks of the whole session. */
  badges: Badge[];
  turns: TurnView[];
  /** What was looked for and not found, and which marks are switched off, as short sentences. */
  assurances: string[];
  /** What tori could not see. */
  limits: string[];
  /** Those that belong to no turn. */
  notes: string[];
}

export interface SessionView {
  id: string;
  agent: string;
  project: string;
  /** In every run. */
  trusted: boolean;
  /** Now. */
  tainted: boolean;
  /** In any run. */
  unattended: boolean;
  auto: boolean;
  imported: boolean;
  /** Milliseconds since 1970. */
  started: number;
  updated: number;
  /** The agent's exit code. Null while it runs, and when tori did not see it end. */
  exit: number | null;
}

export interface Badge {
  kind: 'verdict' | 'secret' | 'blind';
  tone: 'good' | 'bad' | 'warn';
  /** `Verified`, `Read .env`, `Edited without reading`. */
  text: string;
  /** The check and its time, or the files. */
  detail?: string;
}

export interface TurnView {
  index: number;
  at: number;
  prompt: string;
  /** The tree at its start: where undoing it leads. */
  snapshot?: string;
  interrupted: boolean;
  verdict: Verdict | null;
  settledLater: boolean;
  badges: Badge[];
  changed: { path: string; code: boolean; blind: boolean }[];
  /** A file is listed once for each claim. */
  secrets: (Evidence & { claim: Claim })[];
  blindEdits: Evidence[];
  checks: CheckView[];
  settledBy: CheckView[];
  calls: CallView[];
  notes: string[];
  /** What `turnDiff` needs. */
  changes: ChangeRecord[];
}

export interface Evidence {
  path: string;
  /** One sentence on what was seen. */
  evidence: string;
  /** The id of the first call that showed it. */
  call?: string;
  /** The whole turn was the window. */
  weak: boolean;
}

export interface CheckView extends Pick<CheckRun, 'command' | 'result' | 'why' | 'ms' | 'call' | 'turn'> {
  /** It started before the turn's last change to code, so that it does not verify it. */
  stale: boolean;
}

type Recorded = 'id' | 'at' | 'tool' | 'name' | 'summary' | 'class' | 'decision' | 'reason';

export interface CallView extends Pick<CallRecord, Recorded | 'declined' | 'subagent' | 'hazards'> {
  /** `unknown`: it was let through, and no result has come. An ask without a result was rejected. */
  status: Status | 'denied' | 'unknown';
  exit?: number;
  ms?: number;
  /** Where the outside text came from, when this call tainted the session. */
  taint?: string;
}
