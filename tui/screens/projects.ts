// Trusted and untrusted projects, each with its proposal and its check list.
import { describeProposal } from '../../lib/project/describe.ts';
import { EVERYTHING, type Filter } from '../../lib/review/filters.ts';
import { type ProjectDetails, projectDetails, type ProjectRow, projectRows } from '../../lib/review/projects.ts';
import { tildify } from '../../lib/paths.ts';
import { trustDamage } from '../../lib/trust/store.ts';
import type { App, Screen } from '../app.ts';
import type { Actions } from '../keys.ts';
import { fit, type Line, type Look, readPainted, type Size } from '../line.ts';
import { List } from '../list.ts';
import { inside, panel, withDetails } from '../panel.ts';
import { advice, shortPath, titleBar } from '../parts.ts';
import { folded, showPage } from '../sheets.ts';
import { Sieve } from '../sieve.ts';
import { projectActions } from './project-actions.ts';

const STANDINGS: Readonly<Record<ProjectRow['standing'], [text: string, look: Look]>> = {
  trusted: ['✓ trusted', 'green'],
  seen: ['  untrusted', 'dim'],
  revoked: ['  revoked', 'dim'],
  replaced: ['! replaced', 'yellow'],
};
const FILTERS: Filter<ProjectRow>[] = [
  EVERYTHING,
  { name: 'trusted', keeps: ({ standing }) => standing === 'trusted' },
  { name: 'untrusted', keeps: ({ standing }) => standing !== 'trusted' },
];
const SOURCES = { own: 'your own list', proposed: 'proposed, and accepted', default: 'the defaults' };
const EMPTY = advice('No projects yet. In the folder of one:', ['tori trust', 'see what it would run, and trust it']);

export class ProjectsScreen implements Screen {
  private readonly list = new List<ProjectRow>(({ path }) => path);
  private readonly sieve: Sieve<ProjectRow>;
  private rows: ProjectRow[] = [];
  private details = new Map<ProjectRow, ProjectDetails>();
  private state = '';

  constructor(private readonly app: App) {
    const texts = ({ path }: ProjectRow): string[] => [path, tildify(path)];
    this.sieve = new Sieve(app, FILTERS, texts, () => this.list.set(this.sieve.apply(this.rows)));
    this.refresh();
    this.list.select(({ here }) => here);
  }

  draw({ width, height }: Size): Line[] {
    const { list, sieve, rows } = this;
    const trusted = rows.filter(({ standing }) => standing === 'trusted').length;
    const damage = trustDamage();
    const projects = (room: Size): Line[] => {
      const lines = list.draw(inside(room), (row, columns) => [this.row(row, columns)]);
      const body = damage
        ? folded([[[damage, 'red']]])(room.width - 2)
        : lines.length > 0
          ? lines
          : sieve.nothing(EMPTY);
      return panel({ title: [['Projects', 'bold'], ...sieve.label()], note: list.position, body }, room);
    };
    const room = { width, height: height - 1 };
    const row = list.current;
    const lines = (size: Size): Line[] => (row ? folded(this.describe(row))(size.width) : []);
    const details = { title: shortPath(row?.path ?? '', 44), rows: Math.floor(height / 2) - 2, lines };
    return [
      titleBar([[`${trusted} trusted, ${rows.length - trusted} untrusted`, 'bold']], width),
      ...(row ? withDetails(room, projects, details) : projects(room)),
    ];
  }

  actions(): Actions {
    const { app, list } = this;
    const row = list.current;
    const { back, search, filter } = this.sieve.actions();
    const { trust, revoke, accept, editChecks, resetChecks, ...rest } = row
      ? projectActions(app, row, this.detailsOf(row), this.rows)
      : ({} as Actions);
    const open = row && (() => showPage(app, tildify(row.path), folded(this.describe(row))));
    return {
      ...list.moves(),
      ...{ trust, accept, revoke, editChecks, resetChecks, search, ...rest },
      ...{ back, left: back, filter, open, right: open },
    };
  }

  refresh(): boolean {
    this.rows = projectRows(process.cwd());
    this.details = new Map();
    this.list.set(this.sieve.apply(this.rows));
    const before = this.state;
    this.state = JSON.stringify([this.rows, this.list.current && this.detailsOf(this.list.current)]);
    return this.state !== before;
  }

  private detailsOf(row: ProjectRow): ProjectDetails {
    const details = this.details.get(row) ?? projectDetails(row, process.cwd());
    this.details.set(row, details);
    return details;
  }

  private row(row: ProjectRow, width: number): Line {
    const [text, look] = STANDINGS[row.standing];
    const { gone, proposal } = this.detailsOf(row);
    const waiting = proposal.standing === 'new' || proposal.standing === 'changed';
    return fit(
      [[text.padEnd(13), look], [shortPath(row.path, width - 34)], [row.here ? '  here' : '', 'cyan']],
      width,
      [
        [gone ? 'gone ' : waiting ? 'proposal ' : '', 'yellow'],
        [row.since?.slice(0, 10) ?? '', 'dim'],
      ],
    );
  }

  private describe(row: ProjectRow): Line[] {
    const { project, gone, proposal, checks, checksFrom } = this.detailsOf(row);
    if (gone) return [[['The project that was here is gone.']]];
    const replaced: Line = [['What is at this path is not what you trusted, so it is untrusted.', 'yellow']];
    return [
      ...(row.standing === 'replaced' ? [replaced] : []),
      ...readPainted(describeProposal(project, proposal)),
      ...proposal.problems.map((problem): Line => [[problem, 'yellow']]),
      [],
      [
        ['Checks', 'bold'],
        [`  ${SOURCES[checksFrom]}`, 'dim'],
      ],
      [[checks.join(', ')]],
    ];
  }
}
