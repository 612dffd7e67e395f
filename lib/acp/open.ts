// Opens the run behind one ACP session, in the folder that the editor names.
import fs from 'node:fs';
import path from 'node:path';
import type { AcpAgent, Hooked } from '../agents/acp.ts';
import type { Host, Launch } from '../agents/adapter.ts';
import { generic } from '../agents/generic.ts';
import { refuseFindings } from '../agents/shared/findings.ts';
import { listOf, textOf } from '../agents/shared/payload.ts';
import { wantsBox } from '../box/level.ts';
import { ToriError } from '../errors.ts';
import { reportProblems } from '../gate/policy.ts';
import { realPath } from '../paths.ts';
import { requireAllowedAgent } from '../project/agents.ts';
import { openRun, type Run } from '../session/run.ts';
import type { Fields } from '../settings/parse.ts';
import { findProject } from '../trust/project.ts';
import { openFolder } from '../trust/reader.ts';
import { scanProject } from '../trust/scan.ts';
import { isTrusted, noteProject } from '../trust/store.ts';
import { isAway } from '../workers/away.ts';

const SCAN_MS = 500;
const ONLY_RECORDS =
  'Permission requests, and the files and commands that the agent asks the editor for, are gated. What it does by itself without asking is only recorded.';
const LIMITS = [
  ONLY_RECORDS,
  'The whole turn is the window for changes, so what you edit meanwhile is laid on the agent.',
];

export interface Setup {
  agent: AcpAgent;
  auto: boolean;
  attended: boolean;
  stop(reason: string): void;
}

export interface Opened {
  run: Run;
  cwd: string;
  /** The request's parameters, where hooks have changed them. */
  hooked?: Hooked;
  /** What the person is told with the first turn. */
  notices: string[];
}

/** `through` stands between the hooks and the session. */
export async function openSession(setup: Setup, params: Fields, through: (host: Host) => Host): Promise<Opened> {
  const { adapter, program, args, name, installHooks } = setup.agent;
  const cwd = folderNamed(params.cwd);
  const project = findProject(cwd);
  const damaged = reportProblems(project.root);
  if (damaged) throw new ToriError(damaged);
  requireAllowedAgent(project, name, adapter === generic ? undefined : adapter.account(process.env), cwd);
  if (wantsBox(project, cwd, setup.attended && !isAway())) {
    throw new ToriError(
      `Your settings want a box in this project, and a session in an editor cannot have one. Run tori wrap ${name} in a terminal.`,
    );
  }
  const trusted = isTrusted(project);
  if (!trusted) noteProject(project).catch(() => {});
  for (const folder of listOf(params.additionalDirectories).map(folderNamed)) {
    const other = findProject(folder);
    if (isTrusted(other)) continue;
    const found = adapter.scan(openFolder(other.root, folder));
    refuseFindings(
      found.map(({ file, what }) => ({ file: path.join(other.root, file), what })),
      'the agent may load the settings of an added folder',
    );
  }

  let hooked: Hooked | undefined;
  const launch = async (host: Host): Promise<Launch> => {
    if (installHooks) return (hooked = await installHooks(through(host), params));
    const folderRule = trusted ? undefined : await restrict(setup.agent, host);
    return { args, folderRule, onHook: () => Promise.reject(new Error('this agent has no hooks')) };
  };
  const support = installHooks ? adapter.support : { ...adapter.support, limits: LIMITS };
  const run = await openRun({
    ...{ program, args, name, project, cwd, trusted, attended: setup.attended, auto: setup.auto, stop: setup.stop },
    adapter: { ...adapter, support, launch },
    running: true,
    insert() {
      throw new ToriError('That session runs in an editor, so there is no prompt to place text at.');
    },
  });
  const notices = [
    ...(trusted
      ? []
      : ['This folder is not trusted, so this session is restricted. To lift that, run tori trust in it.']),
    ...(hooked ? (hooked.notices ?? []) : [ONLY_RECORDS]),
  ];
  return { run, cwd, hooked, notices };
}

/** One process serves every project, so neither its switches nor its git can be set for one folder. */
async function restrict({ adapter, name }: AcpAgent, host: Host): Promise<Launch['folderRule']> {
  const found = scanProject(findProject(host.cwd), host.cwd, SCAN_MS).filter(({ by }) => by === 'git');
  refuseFindings([...adapter.scan(host.folder), ...found], `in an editor ${name} cannot be told to ignore these files`);
  // The adapter has refusals of its own, and knows the folder's deny and ask rules.
  return adapter === generic ? undefined : (await adapter.launch(host)).folderRule;
}

function folderNamed(value: unknown): string {
  const folder = textOf(value);
  if (path.isAbsolute(folder) && fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return realPath(folder);
  throw new ToriError(`The editor named "${folder}" for a session, which is not the absolute path of a folder.`);
}
