import { forEachChild, parse, type SyntaxNode } from 'unbash';

/** The command line with each heredoc's body replaced by `…`, because a body is a file's contents. */
export function cutHeredocs(source: string): string {
  if (!source.includes('<<')) return source;
  const bodies: { pos: number; end: number }[] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'HereDocBody') bodies.push(node);
    // A heredoc in quoted code, as for `sh -c`, is no node of this tree.
    else if (/^(SingleQuoted|AnsiCQuoted|Literal)$/.test(node.type)) bodies.push(...quotedBody(source, node));
    else if (node.type === 'Script' && node.source !== undefined) bodies.push(...quotedBody(source, node));
    else forEachChild(node, visit);
  };
  visit(parse(source));

  let summary = '';
  let position = 0;
  for (const { pos, end } of bodies.sort((a, b) => a.pos - b.pos)) {
    if (pos < position || end <= pos) continue;
    summary += `${source.slice(position, pos)}…\n`;
    position = end;
  }
  return summary + source.slice(position);
}

function quotedBody(source: string, { pos, end }: { pos: number; end: number }): { pos: number; end: number }[] {
  const opening = /<<-? ?[\\'"]{0,5}[A-Za-z_]\w*[^\n]{0,200}\n/.exec(source.slice(pos, end));
  return opening ? [{ pos: pos + opening.index + opening[0].length, end: end - 1 }] : [];
}
