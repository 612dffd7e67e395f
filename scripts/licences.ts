import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** The licence of each package that one of these bundled files came from. */
export function bundledLicences(files: string[]): string {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  return [...folders]
    .sort()
    .map((folder) => {
      const { name, license } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
      const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
      return `${name} (${license})\n\n${file ? readFileSync(path.join(folder, file), 'utf8') : ''}\n`;
    })
    .join('\n');
}
