import { isWithin } from '../../paths.ts';
import type { Invocation } from '../invocation.ts';
import { judgeFolderCode } from './trust.ts';

/** Variables that make an ordinary reader load or run something else. */
const STEERING =
  /^(PATH|(LD|DYLD)_\w+|BASH_ENV|ENV|PS4|SHELLOPTS|PROMPT_COMMAND|\w*PAGER|\w*EDITOR|VISUAL|\w*BROWSER|LESS\w*|MANOPT|\w+_CONFIG(_\w+)?|CURL_HOME|WGETRC|GIT_(EXTERNAL_DIFF|SSH\w*|EXEC_PATH|ASKPASS|PROXY_COMMAND|TRACE\w*|DIR)|GOFLAGS|TAR_OPTIONS|NODE_OPTIONS|PYTHON(PATH|HOME|STARTUP|INSPECT|WARNINGS|USERBASE)|PERL5\w+|RUBYOPT|GCONV_PATH|HOME)$/;

/** The line sets or unsets a variable. Doing so to one of tori's own variables would cut a process off from its session. */
export function guardVariable(run: Invocation, name: string): void {
  if (name === 'GLOBIGNORE') run.line.globsHidden = true;
  if (name.startsWith('TORI_')) run.flag('tori-variables', name);
}

/** Whether a variable only switches a pager or an editor off. */
export function isIdle(name: string, value: string): boolean {
  return /(PAGER|EDITOR)$/.test(name) && /^(cat|true|:|)$/.test(value);
}

/** A reader is no longer provably one when the line has set a variable that steers it, perhaps to the folder's code. */
export function judgeEnvironment(run: Invocation): void {
  if (run.scope.variables.size === 0 || /^(cd|echo|printf|true|:|set|unset)$/.test(run.name)) return;
  for (const [name, { text }] of run.scope.variables) {
    if (!STEERING.test(name) || isIdle(name, text)) continue;
    run.atLeast('exec');
    const isLocal = (entry: string): boolean => !/^[/$~]/.test(entry) || isWithin(entry, run.line.world.project);
    if (text && text.split(':').some(isLocal)) judgeFolderCode(run);
  }
}
