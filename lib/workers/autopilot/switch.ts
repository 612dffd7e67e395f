// What a person does to the autopilot. The caller has made sure that it is one.
import { ToriError } from '../../errors.ts';
import { randomToken } from '../../token.ts';
import { auditSwitch } from '../audit.ts';
import { isActive, readWorker } from '../record.ts';
import { reviveAutopilot } from './revive.ts';
import { type Autopilot, type Job, type Plan, updateAutopilot } from './store.ts';

/** A prompt is one argument, and Linux takes none over 128 kB. */
const LONGEST_PROMPT = 100_000;
const LONGEST_QUEUE = 10_000;

/** Without a plan it goes on with the last one. Switching it off lets running workers finish. */
export async function switchAutopilot(on: boolean, by: string, plan?: Plan): Promise<void> {
  await change(`tori autopilot ${on ? 'on' : 'off'}`, by, (state) => {
    if (on && !plan && !state.plan) throw new ToriError('Name the agent: tori autopilot on <agent> [args…]', 2);
    Object.assign(state, { on, plan: plan ?? state.plan, failures: 0, problem: undefined });
  });
}

export async function addPrompts(prompts: string[], cwd: string, by: string): Promise<Job[]> {
  for (const prompt of prompts) {
    if (!prompt.trim() || prompt.includes('\0')) throw new ToriError('A prompt must be text, and not empty.', 2);
    if (Buffer.byteLength(prompt) > LONGEST_PROMPT)
      throw new ToriError('A prompt may have 100 kB at most. Put the rest in a file, and name that.', 2);
  }
  const jobs = prompts.map((prompt) => ({ id: randomToken().slice(0, 8), prompt, cwd }));
  await change(`tori autopilot add ${jobs.map(({ id }) => id).join(' ')}`, by, (state) => {
    if (state.jobs.length + jobs.length > LONGEST_QUEUE)
      throw new ToriError(`The queue holds ${LONGEST_QUEUE} prompts at most, so none was added.`);
    state.jobs.push(...jobs);
  });
  return jobs;
}

export async function retryPrompt(id: string, by: string): Promise<void> {
  await change(`tori autopilot retry ${id}`, by, (state) => {
    const job = findJob(state, id);
    if (job.held === undefined)
      throw new ToriError(`Prompt ${job.id} is queued or running, so there is nothing to retry.`);
    Object.assign(job, { worker: undefined, held: undefined, lost: undefined });
  });
}

export async function removePrompt(id: string, by: string): Promise<void> {
  await change(`tori autopilot remove ${id}`, by, (state) => {
    const job = findJob(state, id);
    const worker = job.worker === undefined || job.held !== undefined ? false : readWorker(job.worker);
    if (worker !== false && (!worker || isActive(worker)))
      throw new ToriError(`Prompt ${job.id} is running. Stop it first: tori workers stop ${job.worker}`);
    state.jobs = state.jobs.filter((each) => each !== job);
  });
}

async function change(summary: string, by: string, alter: (state: Autopilot) => void): Promise<void> {
  await updateAutopilot(alter);
  await reviveAutopilot();
  await auditSwitch('autopilot', summary, by);
}

function findJob({ jobs }: Autopilot, prefix: string): Job {
  const [job, other] = jobs.filter(({ id }) => prefix && id.startsWith(prefix.toLowerCase()));
  if (!job) throw new ToriError(`No prompt has the id "${prefix}". \`tori autopilot\` lists them.`);
  if (other) throw new ToriError(`Several prompts start with "${prefix}". Type more of the id.`, 2);
  return job;
}
