// The git commands that talk to a remote.
import path from 'node:path';
import { judgeSecrets } from '../../effects/network.ts';
import type { Invocation } from '../../invocation.ts';
import { Options } from '../../options.ts';
import { literal, texts, type Value } from '../../value.ts';
import { couldBeOption } from '../readers.ts';
import type { GitCommand } from './index.ts';
import { discard } from './repository.ts';

const push: GitCommand = (run, args) => {
  const options = new Options(
    args,
    'f|force force-with-lease? force-if-includes n|dry-run d|delete mirror prune o|push-option= repo= receive-pack|exec=',
  );
  if (options.has('n')) return;
  const refspecs = texts(options.operands);
  const subject = refspecs.join(' ').replace(/\/\/[^/@]*@/, '//');
  judgeAddresses(run, options.operands);
  if (options.has('f', 'mirror') || refspecs.some((refspec) => refspec.startsWith('+')))
    run.flag('force-push', subject);
  else if (options.has('force-with-lease')) run.flag('force-with-lease', subject);
  if (options.has('d', 'prune') || refspecs.some((refspec) => /^\+?:./.test(refspec)))
    run.flag('remote-delete', subject);
  run.flag('push', subject);
};

const fetch: GitCommand = (run, args) => {
  const options = new Options(args, 'f|force depth= j|jobs=');
  const refspecs = texts(options.operands.slice(1)).filter((refspec) => /:(?!refs\/remotes\/)./.test(refspec));
  judgeAddresses(run, options.operands);
  if (refspecs.some((refspec) => options.has('f') || refspec.startsWith('+'))) discard(run, 'git-refs', ['refs']);
  run.is(couldBeOption(args) ? 'exec' : refspecs.length > 0 ? 'write' : 'net');
};

const clone: GitCommand = (run, args) => {
  const options = new Options(
    args,
    'b|branch= o|origin= depth= c|config= u= j|jobs= reference= template= filter= separate-git-dir=',
  );
  const [address, folder] = options.operands;
  if (!address) return;
  judgeAddresses(run, [address]);
  const place = judgeClone(run, address, folder);
  if (options.has('c', 'u', 'template') || !place) run.atLeast('exec');
  run.is('write');
};

/** Notes the folder that a clone fills, and gives it. */
export function judgeClone(run: Invocation, address: Value, folder: Value | undefined): string | undefined {
  const target = folder ?? literal(path.basename(address.text.replace(/.*:/, ''), '.git'));
  const place = run.path(target);
  run.change(target, 'create');
  if (!place) return undefined;
  run.line.made.add(place);
  run.line.fetched.push({ folder: place, how: 'cloned' });
  return place;
}

function judgeAddresses(run: Invocation, operands: Value[]): void {
  for (const address of operands) if (address.text.includes('://')) judgeSecrets(run, address, [address]);
}

const remote: GitCommand = (run, args) => {
  const [verb, ...rest] = new Options(args, '').operands;
  judgeAddresses(run, rest);
  run.is(/^(show|update)$/.test(verb?.text ?? '') ? 'net' : 'write');
};

export const REMOTE_COMMANDS: Record<string, GitCommand> = {
  'fetch ls-remote': fetch,
  pull: (run, args) => judgeAddresses(run, args),
  push,
  clone,
  remote,
};
