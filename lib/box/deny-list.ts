// The tools that a session may not run while nobody is watching it.
import path from 'node:path';
import type { Ground } from '../gate/decide.ts';
import type { Settings } from '../settings/settings.ts';
import type { FileView, Step } from '../shell/facts.ts';
import { spellingsOf } from './spellings.ts';

export const DENIED_BY_DEFAULT: Record<string, string[]> = {
  Cloud: words(`aws az bq doctl eb firebase fly flyctl gcloud gsutil hcloud heroku ibmcloud linode-cli netlify oci
    railway s3cmd scw supabase vercel wrangler`),
  Infrastructure: words(`amplify ansible ansible-playbook argocd cdk cdktf consul eksctl flux helm helmfile kops kubectl
    nomad oc pulumi sam serverless sls sst terraform terragrunt tofu vault`),
  Databases: words(`clickhouse-client cockroach cqlsh dropdb mariadb mongo mongorestore mongosh mycli mysql mysqladmin
    neonctl pg_restore pgcli pscale psql redis-cli snowsql sqlcmd sqlplus turso valkey-cli`),
};

type DenyList = Settings['denyList'];

/** One ground for each command of the line that the list holds. */
export function denyListGrounds(steps: Step[], list: DenyList, files: FileView): Ground[] {
  return steps.flatMap((step) => {
    const [entry] = spellingsOf(step, files).flatMap((spelling) => entryFor(spelling, list) ?? []);
    const reason = `${entry} is on the deny list, and nobody is watching this session.`;
    return entry === undefined ? [] : { decision: 'deny', cause: 'deny-list', reason, step };
  });
}

/** The programs that some entry names. */
export function deniedPrograms({ add }: DenyList): string[] {
  return [...DEFAULTS, ...add].map((entry) => wordsOf(entry)[0] ?? '');
}

const DEFAULTS = Object.values(DENIED_BY_DEFAULT).flat();

/** The longest entry decides, and of two as long, the one that denies. */
function entryFor(spelling: string[], { add, except }: DenyList): string | undefined {
  const length = (entry: string): number => {
    const wanted = wordsOf(entry);
    return wanted.every((word, index) => word === spelling[index]) ? wanted.length : 0;
  };
  const excepted = Math.max(0, ...except.map(length));
  const added = add.find((entry) => length(entry) >= Math.max(excepted, 1));
  return added ?? (excepted === 0 ? DEFAULTS.find((name) => name === spelling[0]) : undefined);
}

function wordsOf(entry: string): string[] {
  const [program = '', ...rest] = words(entry);
  return [path.basename(program).toLowerCase(), ...rest];
}

function words(text: string): string[] {
  return text.split(/\s+/);
}
