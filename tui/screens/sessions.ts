// The sessions of every project, with those that have finished since the last look.
import { count } from '../../lib/cli/output.ts';
import type { SessionInfo } from '../../lib/journal/list.ts';
import { FollowedSession } from '../../lib/review/follow.ts';
import { noteLook } from '../../lib/review/looked.ts';
import { SessionList } from '../../lib/review/session-list.ts';
import { findProject } from '../../lib/trust/project.ts';
import type { App, Screen } from '../app.ts';
import type { Actions } from '../keys.ts';
import { fit, type Line, oneLine, type Size } from '../line.ts';
import { List } from '../list.ts';
import { inside, panel } from '../panel.ts';
import { advice, age, badgeLine, shortPath, titleBar } from '../parts.ts';
import { Sieve } from '../sieve.ts';
import { ReviewScreen } from './review.ts';

const EMPTY = advice(
  'No sessions yet. To make one:',
  ['tori wrap claude', 'run an agent, here or in another terminal'],
  ['tori import', "bring in this project's past sessions"],
  ['tori demo', 'see tori at work, with no agent, key or network'],
);
/** How long the keyboard may wait for journals that are read in the background. */
const SLICE_MS = 12;
const LISTING_MS = 1500;

export class SessionsScreen implements Screen {
  private readonly all = new SessionList();
  private readonly list = new List<SessionInfo>(({ id }) => id);
  private readonly sieve: Sieve<SessionInfo>;
  /** On the screen, and too long to judge while drawing. */
  private putOff: SessionInfo[] = [];
  private listed = Date.now();
  private noted = false;

  constructor(private readonly app: App) {
    const filters = this.all.filters(findProject(process.cwd()));
    this.sieve = new Sieve(
      app,
      filters,
      (session) => this.all.texts(session),
      () => this.fill(),
    );
    this.fill();
  }

  draw({ width, height }: Size): Line[] {
    const { all, list, sieve } = this;
    const fresh = all.sessions.filter((session) => all.isNew(session)).length;
    const running = all.sessions.filter(({ id }) => all.running.has(id)).length;
    const news: Line = [
      [fresh > 0 ? `${fresh} finished since you last looked` : 'Nothing new since you last looked', 'bold'],
    ];
    const room = { width, height: height - 1 };
    this.putOff = [];
    const rows = list.draw(inside(room), (session, columns) => this.rows(session, columns));
    const unread = sieve.active ? this.unjudged().length : 0;
    const note = unread > 0 ? `reading, ${unread} to go` : list.position;
    const body = rows.length > 0 || unread > 0 ? rows : sieve.nothing(EMPTY);
    return [
      titleBar(all.sessions.length > 0 ? news : [], width, running > 0 ? [[`● ${running} running`, 'green']] : []),
      ...panel({ title: [['Sessions', 'bold'], ...sieve.label()], note, body }, room),
    ];
  }

  actions(): Actions {
    const { all, app, list } = this;
    const session = list.current;
    const open =
      session &&
      (async () => {
        app.push(new ReviewScreen(app, await app.work('Reading the session', () => new FollowedSession(session))));
        all.noteOpened(session);
      });
    const isMarked = (each: SessionInfo): boolean => {
      if (!all.isJudged(each)) all.judge(each);
      return all.needsAttention(each);
    };
    const jump = (step: 1 | -1) => async () =>
      (await app.work('Looking for a mark', () => list.jump(step, isMarked))) || app.say('No session here has a mark.');
    const { back, ...sifting } = this.sieve.actions();
    return {
      ...list.moves(),
      open,
      right: open,
      ...(this.sieve.active && { back }),
      ...(all.sessions.length > 0 && sifting),
      projects: undefined,
      switches: undefined,
      next: session && jump(1),
      previous: session && jump(-1),
      back,
      left: back,
    };
  }

  refresh(): boolean {
    if (Date.now() - this.listed < LISTING_MS) return false;
    const changed = this.all.refresh();
    this.listed = Date.now();
    this.noted &&= !changed;
    if (changed) this.fill();
    // The ages change too.
    return true;
  }

  idle(): boolean {
    if (!this.noted) noteLook();
    this.noted = true;
    const wanted = [...this.putOff, ...(this.sieve.active ? this.unjudged() : [])];
    const until = performance.now() + SLICE_MS;
    for (const session of wanted) {
      if (!this.all.isJudged(session)) this.all.judge(session);
      if (performance.now() > until) break;
    }
    if (wanted.length > 0) this.fill();
    return wanted.length > 0;
  }

  private unjudged(): SessionInfo[] {
    return this.all.sessions.filter((session) => !this.all.isJudged(session));
  }

  private fill(): void {
    this.list.set(this.sieve.apply(this.all.sessions));
  }

  private rows(session: SessionInfo, width: number): Line[] {
    const { all } = this;
    if (!all.isJudged(session) && all.isQuick(session)) all.judge(session);
    if (!all.isJudged(session)) this.putOff.push(session);
    const summary = all.summary(session);
    const running = all.running.has(session.id);
    const lead: Line[number] = running ? ['●    ', 'green'] : [all.isNew(session) ? 'new  ' : '     ', 'cyan', 'bold'];
    const when: Line = [running ? [' running', 'green'] : [` ${age(session.updated)}`, 'dim']];
    if (!summary || 'problem' in summary) {
      const state: Line = summary ? badgeLine({ tone: 'bad', text: summary.problem }) : [['reading…', 'dim']];
      return [fit([lead, [session.id]], width, when), [['     '], ...state]];
    }
    const { project, prompt, badges, agent, turns } = summary;
    const marks = badges.flatMap(({ tone, text }): Line => [...badgeLine({ tone, text }), ['  ']]);
    const facts = [agent, count(turns, 'turn'), ...(width > 100 ? [session.id] : [])].join(' · ');
    return [
      fit([lead, [`${shortPath(project, width / 3)}  `, 'cyan'], [oneLine(prompt), 'bold']], width, when),
      fit([['     '], ...(marks.length > 0 ? marks : ([['No marks', 'dim']] as Line))], width, [[facts, 'dim']]),
    ];
  }
}
