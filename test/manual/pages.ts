// What the manual holds: its pages, their fenced blocks, and every `tori …` in a block or in running text.
import fs from 'node:fs';
import { packageFile } from '../../lib/package-root.ts';

const FENCE = /^```(\w*)\n([^]*?)\n```/gm;

export const PAGES = ['README.md', 'SECURITY.md', ...fs.readdirSync(packageFile('docs')).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith('.md'))
  .map((page) => ({ page, text: fs.readFileSync(packageFile(page), 'utf8') }));

export const BLOCKS = PAGES.flatMap(({ page, text }) =>
  [...text.matchAll(FENCE)].map(([, language, body]) => ({ page, language, body })),
);

export const prose = (text) => text.replace(FENCE, '');

/** `inline` ones may be a synopsis, with `[optional]` and `<placeholder>` parts, or only a command's name. */
export const EXAMPLES = [
  ...BLOCKS.filter(({ page, language }) => /^(sh|console)$/.test(language) || page === 'docs/commands.md').flatMap(
    ({ page, language, body }) =>
      body
        .split('\n')
        .filter((line) => language !== 'console' || line.startsWith('$ '))
        .map((line) => ({ page, inline: false, line: line.replace(/^\$ | {3,}.*| +# .*/g, '') })),
  ),
  // The reference's own usage lines come from the parsers.
  ...PAGES.filter(({ page }) => page !== 'docs/commands.md').flatMap(({ page, text }) =>
    [...prose(text).matchAll(/`([^`]+)`/g)].map(([, span]) => ({
      page,
      inline: true,
      line: span.replaceAll('\\|', '|').replace(/\s+/g, ' '),
    })),
  ),
].filter(({ line }) => /(^|[ (])tori \S/.test(line));
