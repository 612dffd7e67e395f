import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../lib/package-root.ts';

const PAGES = ['README.md', 'SECURITY.md', ...fs.readdirSync(packageFile('docs')).map((name) => `docs/${name}`)];
const prose = (file) => fs.readFileSync(file, 'utf8').replace(/^```[^]*?^```/gm, '');
const anchorsOf = (file) =>
  [...prose(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES.filter((page) => page.endsWith('.md')))('every link in %s leads somewhere', (page) => {
  const from = packageFile(page);
  const broken = [...prose(from).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, name, anchor]) => {
    const file = name ? path.join(path.dirname(from), name) : from;
    return !fs.existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
