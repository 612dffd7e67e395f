// Answers for a session that a push or a commit cannot reach, as from inside an agent's sandbox that has no network.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { saysDone } from '../approvals/done.ts';
import { isWithin } from '../paths.ts';
import { findProject } from '../trust/project.ts';
import { repositoryOf } from './invocation.ts';
import { parseRequest, proceed, refuse, skip } from './request.ts';
import { commitRefusal, isCommit, isPush, isScratch, staysInScratch } from './second-layer.ts';
import { GATED_PUSH } from './signs.ts';

const [folder = '', root = '', hook = ''] = process.argv.slice(2);
const request = parseRequest(hook, readFileSync(0, 'utf8').slice(0, -1));
const { invocation } = request;
const repository = repositoryOf(invocation);
const project = findProject(root);
const isInScratch = repository && staysInScratch(invocation, repository, project);

if (isPush(invocation) && !isInScratch && !existsSync(path.join(folder, GATED_PUSH))) {
  const said = askExecWatch() ?? 'This push could not be put to the person. Run git push as a command of its own.';
  process.stdout.write(saysDone(said) ? skip(said) : refuse(said));
} else {
  const refusal =
    repository && isCommit(invocation) && !isScratch(repository, project) && (await commitRefusal(request, repository));
  process.stdout.write(refusal ? refuse(refusal) : proceed());
}

/** The exec watch hears through any sandbox. It stops this git and says why. Without it, the git dies of its config. */
function askExecWatch(): string | undefined {
  if (request.fromHook || invocation.command !== 'push') return undefined;
  const PATH = process.env.PATH?.split(':')
    .filter((each) => !isWithin(each, folder))
    .join(':');
  const env = { ...process.env, PATH, GIT_CONFIG_PARAMETERS: 'not valid', GIT_ALLOW_PROTOCOL: 'none' };
  const { signal, stderr } = spawnSync('git', request.words, {
    env,
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  return (signal === 'SIGKILL' && stderr.trim()) || undefined;
}
