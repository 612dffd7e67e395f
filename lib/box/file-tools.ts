// An agent's own sandbox holds its commands. Its file tools run outside it, so the gate holds them to the same walls.
import { isWithin, realPath, tildify } from '../paths.ts';
import type { Call } from '../session/events.ts';
import type { Hazard } from '../shell/facts.ts';
import { accessTo, pathsWith, type Walls } from './walls.ts';

const ADVICE = 'Work within the project and the temp folders, and tell the person what was left.';

/** `scratch` is the agent's own space, such as its memory. */
export function fileToolHazards({ tool, files = [] }: Call, walls: Walls, scratch: string[] = []): Hazard[] {
  const reasons = files.flatMap(({ action, path, from }) =>
    [path, ...(from ? [from] : [])].map(realPath).flatMap((file) => {
      const access = accessTo(walls, file);
      if (access === 'none') return `${tildify(file)} is hidden from this session's box.`;
      if (action !== 'read' && action !== 'list') {
        const mayWrite = access === 'write' || scratch.some((folder) => isWithin(file, realPath(folder)));
        return mayWrite ? [] : `${tildify(file)} cannot be written from this session's box.`;
      }
      const searched = tool === 'search' && pathsWith(walls, 'none').find((hidden) => isWithin(hidden, file));
      return searched ? `The search would reach ${tildify(searched)}, which is hidden from this session's box.` : [];
    }),
  );
  return reasons.map((reason) => ({ id: 'box', kind: 'guard', severity: 'locked', reason, advice: ADVICE }));
}
