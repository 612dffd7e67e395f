import type { Project } from './project.ts';
import { isTrusted } from './store.ts';

export interface Admission {
  project: Project;
  cwd: string;
  attended: boolean;
}

/** Whether a session starts trusted. For an untrusted project it scans and asks, and throws if the person quits. */
export async function admit(admission: Admission): Promise<boolean> {
  if (isTrusted(admission.project)) return true;
  const { admitUntrusted } = await import('./first-start.ts');
  return admitUntrusted(admission);
}
