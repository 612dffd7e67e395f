/** `limit`: tori works, but gates or sees less than it could. `fault`: something is broken. */
export type Standing = 'ok' | 'limit' | 'fault';

export interface Check {
  name: string;
  status: Standing;
  /** What was found, and no more than was proved. */
  detail: string;
  mend?: string;
}

export type Result = Omit<Check, 'name'>;

/** Where probes run, so that nothing of the current folder's is started or loaded. */
export interface Bench {
  /** An empty private folder. */
  folder: string;
  /** The person's environment, less the folders of PATH that lie in the current project. */
  env: Record<string, string | undefined>;
}

export const ok = (detail: string): Result => ({ status: 'ok', detail });
export const limit = (detail: string, mend?: string): Result => ({ status: 'limit', detail, mend });
export const fault = (detail: string, mend?: string): Result => ({ status: 'fault', detail, mend });

export const REINSTALL = 'Install tori again, with ./install.sh from its checkout.';
