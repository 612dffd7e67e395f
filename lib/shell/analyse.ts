import type { Call } from '../session/events.ts';
import type { Facts, Surroundings } from './facts.ts';
import { glance } from './glance.ts';
import { Invocation } from './invocation.ts';
import { LimitReached, LIMITS } from './limits.ts';
import { childScope } from './nested.ts';
import { Line, newScope, type Context } from './scope.ts';
import { cutHeredocs } from './syntax/summary.ts';
import { walk, walkSource } from './syntax/walk.ts';
import { judgeTool, summariseTool } from './tools.ts';

/** What a command line would do. It never throws: what cannot be judged gets an `opaque` hazard. */
export function analyseCommand(command: string, surroundings: Surroundings): Facts {
  return analyse(surroundings, firstLine(command), (context) => {
    if (command.length > LIMITS.length) throw new LimitReached(`length over ${LIMITS.length}`);
    walkSource(command, context);
    for (const [body, defined] of context.line.uncalled) {
      walk(body, { ...defined, scope: childScope(defined.scope) });
    }
    return cutHeredocs(command);
  });
}

/** What a call of any tool would do. Its `cwd` wins over that of the surroundings. */
export function analyseCall(call: Call, surroundings: Surroundings): Facts {
  const world = call.cwd === surroundings.cwd ? surroundings : { ...surroundings, cwd: call.cwd };
  if (call.tool === 'shell' && call.command !== undefined) return analyseCommand(call.command, world);
  const summary = summariseTool(call, world);
  return analyse(world, summary, (context) => {
    const run = new Invocation([], context, summary);
    judgeTool(run, call);
    context.line.steps.push(run.step);
    return summary;
  });
}

function analyse(world: Surroundings, label: string, judge: (context: Context) => string): Facts {
  const line = new Line(glance(world));
  const context: Context = { line, scope: newScope(world.cwd), source: '', own: true, wrappers: [], calls: [] };
  const whole = new Invocation([], { ...context, own: false }, label);
  let summary = label;
  try {
    summary = judge(context);
  } catch (error) {
    line.parsed = false;
    if (error instanceof LimitReached) whole.flag('too-complex', error.message);
    else whole.flag('unparsable', 'the analysis failed');
  }
  if (line.steps.length === 0 || whole.step.hazards.length > 0) line.steps.push(whole.step);
  return { parsed: line.parsed, steps: line.steps, summary };
}

function firstLine(command: string): string {
  const [first = ''] = command.slice(0, 200).split('\n');
  return first.length < command.length ? `${first} …` : first;
}
