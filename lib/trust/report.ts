import { tildify } from '../paths.ts';
import { painter } from '../terminal/colour.ts';
import { visible } from '../terminal/sanitise.ts';
import { shorten } from '../text.ts';
import type { Finding } from './finding.ts';
import type { Project } from './project.ts';

const [MOST_LINES, LEAST_EACH] = [16, 2];
const [WIDEST_FILE, LONGEST_LINE] = [36, 200];

export function nameOf(project: Project): string {
  return visible(tildify(project.main));
}

/** The findings as a table for `stream`. `brief` keeps a few from each tool, so that no tool's can crowd out another's. */
export function formatFindings(
  project: Project,
  findings: Finding[],
  stream: NodeJS.WriteStream,
  brief: boolean,
): string {
  const name = visible(tildify(project.root));
  if (findings.length === 0) return `Nothing was found in ${name} that would run by itself.`;
  const paint = painter(stream);
  const groups = new Map<string, Finding[]>();
  for (const finding of findings) (groups.get(finding.by) ?? groups.set(finding.by, []).get(finding.by))?.push(finding);
  const each =
    brief && findings.length > MOST_LINES ? Math.max(LEAST_EACH, Math.floor(MOST_LINES / groups.size)) : Infinity;
  const shown = [...groups.values()].flatMap((group) => group.slice(0, each));
  const widest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, text.length), 0);
  const byWidth = widest([...groups.keys()]);
  const fileWidth = Math.min(WIDEST_FILE, widest(shown.map(({ file }) => visible(file))));

  const lines = shown.map(({ by, file, what, runs }) => {
    // Blanks are squeezed, so that they cannot push the end of a command out of sight.
    const command = runs ? `: ${paint('yellow', cut(visible(runs.replace(/ +/g, ' ')), brief))}` : '';
    return `  ${paint('bold', by.padEnd(byWidth))}  ${paint('cyan', cut(visible(file), brief).padEnd(fileWidth))}  ${cut(visible(what), brief)}${command}`;
  });
  const hidden = [...groups]
    .filter(([, group]) => group.length > each)
    .map(([by, group]) => `${group.length - each} ${by}`);
  const more = hidden.length > 0 ? [`  and more (${hidden.join(', ')}): tori scan lists them all`] : [];
  return [`${name} would run:`, ...lines, ...more].join('\n');
}

function cut(text: string, brief: boolean): string {
  return brief ? shorten(text, LONGEST_LINE) : text;
}
