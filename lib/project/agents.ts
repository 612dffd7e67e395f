import path from 'node:path';
import { ToriError } from '../errors.ts';
import { realPath, tildify } from '../paths.ts';
import { keyName } from '../settings/notes.ts';
import { settingsPath } from '../settings/read-shape.ts';
import { loadSettings, settingsFile } from '../settings/settings.ts';
import { nearName } from '../settings/suggest.ts';
import type { Project } from '../trust/project.ts';
import { namesOf, nearest } from './nearest.ts';

/**
 * Throws unless the user's settings let this agent run in the project with this account.
 * `account` is the agent's config folder, or undefined when tori cannot tell which it uses.
 */
export function requireAllowedAgent(
  project: Project,
  agent: string,
  account: string | undefined,
  cwd: string = process.cwd(),
): void {
  const { projects, problems, damaged } = loadSettings();
  if (damaged) throw new ToriError(`${agent} was not started, because the settings may limit it here. ${damaged}`);
  const refuse = (what: string, key: string, limit: string, allowed: string[], advice: string): never => {
    const setting = keyName(['projects', tildify(key), limit]);
    const choices = allowed.length > 0 ? `Only ${allowed.join(', ')} may. ${advice}` : 'The list allows none.';
    const causes = problems.filter((problem) => problem.includes(`.${limit} must be`));
    const lines = [`${what} may not run in ${tildify(key)}. ${choices}`.trim(), ...causes];
    throw new ToriError([...lines, `The limit is ${setting} in ${tildify(settingsFile())}.`].join('\n'));
  };
  // A worktree may lie outside the project's folder, and under another limit: both hold.
  for (const folder of namesOf(project, realPath(cwd))) {
    const agents = nearest(projects, folder, (entry) => entry.agents);
    if (agents && !agents.value.some((name) => name.toLowerCase() === agent.toLowerCase())) {
      const slip = nearName(agent, agents.value);
      refuse(agent, agents.key, 'agents', agents.value, slip ? `Is "${slip}" a slip for "${agent}"?` : '');
    }
    const accounts = nearest(projects, folder, (entry) => entry.accounts);
    if (accounts && !accounts.value.some((allowed) => isAccount(allowed, account, cwd))) {
      const what = account
        ? `${agent} with the account ${tildify(account)}`
        : `${agent}, whose account tori cannot tell,`;
      refuse(what, accounts.key, 'accounts', accounts.value, account ? 'Point the agent at that config folder.' : '');
    }
  }
}

function isAccount(allowed: string, account: string | undefined, cwd: string): boolean {
  return !!account && (allowed === account || settingsPath(allowed) === realPath(path.resolve(cwd, account)));
}
