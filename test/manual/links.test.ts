import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../lib/package-root.ts';
import { PAGES, prose } from './pages.ts';

const anchorsOf = (file) =>
  [...prose(fs.readFileSync(file, 'utf8')).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('every link in $page leads somewhere', ({ page, text }) => {
  const from = packageFile(page);
  const broken = [...prose(text).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, name, anchor]) => {
    const file = name ? path.join(path.dirname(from), name) : from;
    return !fs.existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
