// The gate as a session under --auto uses it, for decision.bench.ts to bundle.
import { judge, type Court, type Judgement } from '../lib/gate/judge.ts';
import { surroundingsOf } from '../lib/gate/surroundings.ts';
import { openSecrets } from '../lib/secrets/values.ts';
import { analyseCall } from '../lib/shell/analyse.ts';
import { uncovered } from '../lib/snapshots/coverage.ts';
import { findProject } from '../lib/trust/project.ts';

export function decider(cwd: string, env: NodeJS.ProcessEnv): (command: string) => Promise<Judgement> {
  const project = findProject(cwd);
  const secrets = openSecrets({ root: project.root, env });
  const surroundings = surroundingsOf(project, secrets)(cwd);
  const court: Court = { surroundings, secrets, uncovered: (targets) => uncovered(project, targets) };
  const situation = { allowed: new Set(['write', 'exec'] as const) };
  return (command) => {
    const call = { id: '', tool: 'shell', name: 'shell', cwd, command } as const;
    return judge(call, analyseCall(call, surroundings), [], court, situation);
  };
}
