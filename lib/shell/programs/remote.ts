// Programs that reach another machine or a container.
import { hostOf, isLoopback, judgeSecrets, judgeSocket } from '../effects/network.ts';
import { judgeGivenGuards, judgePrivateTree } from '../effects/private.ts';
import type { Invocation, Program } from '../invocation.ts';
import { runElsewhere } from '../nested.ts';
import { Options } from '../options.ts';
import { concat, literal, slice, type Value } from '../value.ts';
import { destinations, judgeCopy } from './files.ts';
import { listedUnder } from './readers.ts';

const SSH_OPTIONS = 'b= c= D= E= e= F= I= i= J= L= l= m= O= o= p= Q= R= S= W= w=';
const REMOTE_PATH = /^(rsync:\/\/|[^/:]+:)/;

const ssh: Program = (run) => {
  const options = run.options(SSH_OPTIONS, true);
  const [host, ...rest] = options.operands;
  if (!host) return;
  if (options.has('R') && !isLoopback(host)) run.flag('tunnel', hostOf(host));
  for (const option of options.values('o')) {
    const key = /^(Proxy|Local)Command[= ]/i.exec(option.text)?.[0];
    if (key) run.absorbGuess(slice(option, key.length));
  }
  const words = new Options(rest, SSH_OPTIONS, true).operands;
  const { input } = run.context;
  judgeSecrets(run, host, input ? [input, ...words] : words);
  if (input?.gap !== undefined && !isLoopback(host)) run.flag('upload', hostOf(host));
  const command = words.length > 0 ? concat(words, ' ') : input;
  if (command) runElsewhere(run, command);
};

function judgeUpload(run: Invocation, sources: Value[], target: Value): void {
  for (const source of sources) judgePrivateTree(run, source);
  judgeSecrets(
    run,
    target,
    sources.map((source) => run.contents(source)),
  );
  run.flag('upload', hostOf(target));
}

const scp: Program = (run) => {
  const { operands } = run.options('c= F= i= J= l= o= P= S=');
  const [target, sources] = [operands.at(-1), operands.slice(0, -1)];
  if (!target || sources.length === 0) return;
  if (REMOTE_PATH.test(target.text)) judgeUpload(run, sources, target);
  else for (const [, file] of destinations(run, sources, target)) run.change(file, 'overwrite');
};

const rsync: Program = (run) => {
  const options = run.options(
    'n|dry-run list-only e|rsh= f|filter= exclude= include= exclude-from= include-from= files-from= rsync-path= chmod= port= bwlimit= link-dest= remove-source-files',
  );
  const [target, sources] = [options.operands.at(-1), options.operands.slice(0, -1)];
  if (!target || sources.length === 0 || options.has('n', 'list-only')) return;
  const deletes = run.args.some(({ text }) => /^--del(?!ay)/.test(text));
  if (options.has('remove-source-files'))
    for (const source of sources) run.change(listedUnder(source, 'all'), 'remove');
  if (REMOTE_PATH.test(target.text)) {
    if (deletes) run.flag('remote-files', target.text);
    return judgeUpload(run, sources, target);
  }
  for (const source of sources) {
    // With a slash at its end, a source's contents go straight into the target.
    for (const [, file] of destinations(run, [source], target, /\/\.?$/.test(source.text) ? false : undefined)) {
      if (deletes) run.change(file, 'remove-tree');
      else judgeCopy(run, source, file);
    }
  }
};

const netcat: Program = (run) => {
  const options = run.options('p= s= w= i= q= x= X= e= c=');
  const address =
    run.name === 'socat'
      ? options.operands
          .map(({ text }) => /^(?:tcp|udp|ssl|openssl)\d?(?:-connect)?:([^:]+)/i.exec(text)?.[1])
          .find(Boolean)
      : options.operands[0]?.text;
  if (options.has('z')) return run.is('net');
  if (options.has('c')) run.flag('remote-shell');
  if (address && !options.has('l')) judgeSocket(run, address, [run.contents(literal('-')), run.output]);
};

/** A name that is looked up reaches whoever serves its domain. */
const lookUp: Program = (run) => {
  for (const arg of run.args) if (arg.secret) run.flag('secret-sent', arg.secret);
};

const CONTAINER_OPTIONS = `e|env= u|user= w|workdir= v|volume= mount= p|publish= name= network|net= env-file= entrypoint= platform=
  l|label= m|memory= cpus= h|hostname= add-host= cap-add= device= restart= pull= gpus= security-opt= tmpfs= index= c|container= n|namespace=`;

const SHARES_HOST = /^(-[a-z]*v|--(vol|mount|priv|device|pid|ipc|cap-add|net|rootfs|pod))/;

const container: Program = (run) => {
  const at = run.args.findIndex(({ text }) => text === 'exec' || text === 'run');
  if (at < 0 || !run.step.ruleWords.slice(1, 8).includes(run.args[at]?.text ?? '')) return;
  const args = run.args.slice(at + 1);
  const options = new Options(args, CONTAINER_OPTIONS, true);
  const dashes = args.findIndex(({ text }) => text === '--');
  for (const volume of options.values('v', 'mount')) judgeMount(run, volume);
  const isCluster = /^(kubectl|oc)$/.test(run.name);
  runElsewhere(run, isCluster && dashes >= 0 ? args.slice(dashes + 1) : options.operands.slice(1), 'container');
  // A new container that is given nothing of this machine has only its image's files to lose.
  const isNew = !isCluster && /^(docker|podman|nerdctl)( container)? run /.test(run.step.ruleWords.join(' '));
  const own = args.slice(0, args.length - options.operands.length);
  if (isNew && own.every(({ text, gap }) => gap === undefined && !SHARES_HOST.test(text)))
    run.step.hazards = run.step.hazards.filter(({ id }) => id !== 'remote-files' && id !== 'machine');
};

/** A container can do anything to a folder that is mounted in it. Only the guards' own are worth a question. */
function judgeMount(run: Invocation, volume: Value): void {
  const [, before = '', folder = ''] = /^(.*\b(?:source|src)=)?([/.][^:,]*)/.exec(volume.text) ?? [];
  if (!folder) return;
  const mounted = slice(volume, before.length, before.length + folder.length);
  judgePrivateTree(run, mounted);
  judgeGivenGuards(run, [mounted]);
}

/** `heroku run …`, and `fly ssh console -C …` with its like. */
const hostedShell: Program = (run) => {
  const options = run.options('c|C|command= a|app= r|remote=');
  const [verb, ...words] = options.operands;
  const code = options.operands.some(({ text }) => text === 'ssh') ? options.value('c') : undefined;
  if (code) runElsewhere(run, code);
  else if (run.name === 'heroku' && verb?.text === 'run' && words.length > 0) runElsewhere(run, concat(words, ' '));
};

/** One module, run on many machines. */
const ansible: Program = (run) => {
  const options = run.options('m|module-name= a|args= i|inventory= u|user= e|extra-vars= l|limit= C|check');
  const given = options.value('a');
  if (!given || options.has('C')) return;
  if (/(^|\.)(shell|command|raw)$/.test(options.value('m')?.text ?? 'command')) runElsewhere(run, given);
  else if (/\bstate=absent\b/.test(given.text)) run.flag('remote-files', given.text);
};

export const REMOTE_PROGRAMS: Record<string, Program> = {
  'heroku fly flyctl gcloud vagrant': hostedShell,
  ansible,
  ssh,
  scp,
  rsync,
  'nc ncat netcat telnet socat': netcat,
  'dig nslookup host ping whois': lookUp,
  'docker podman nerdctl docker-compose kubectl oc': container,
};
