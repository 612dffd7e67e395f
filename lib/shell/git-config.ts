import type { Environment } from '../agents/adapter.ts';
import { lastValue, readOwnConfig } from '../git/config.ts';
import { personalConfig } from '../git/personal.ts';
import { findProject } from '../trust/project.ts';
import type { Surroundings } from './facts.ts';

/** The real `Surroundings.gitConfig`. Make one for a session: it remembers the person's settings until they change. */
export function realGitConfig(env: Environment, projectAt = findProject): NonNullable<Surroundings['gitConfig']> {
  const personal = personalConfig(env);
  return (folder, key) => {
    const { commonDir } = projectAt(folder);
    const own = commonDir === undefined ? undefined : lastValue(readOwnConfig(commonDir).settings, key);
    return own ?? (key.startsWith('remote.') ? undefined : lastValue(personal(commonDir), key));
  };
}
