// Answers for a session that a push or a commit cannot reach, as from inside an agent's sandbox that has no network.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { repositoryOf } from './invocation.ts';
import { parseRequest, proceed, refuse } from './request.ts';
import { commitRefusal, GATED_PUSH, isCommit, isPush } from './second-layer.ts';

const [folder = '', hook = ''] = process.argv.slice(2);
const request = parseRequest(hook, readFileSync(0, 'utf8'));
const repository = repositoryOf(request.invocation);

let refusal: string | undefined;
if (isPush(request.invocation) && !existsSync(path.join(folder, GATED_PUSH))) {
  refusal = 'This push could not be put to the person. Run git push as a command of its own.';
} else if (repository && isCommit(request.invocation)) {
  refusal = await commitRefusal(request, repository);
}
process.stdout.write(refusal ? refuse(refusal) : proceed());
