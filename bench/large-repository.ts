import { execFileSync } from 'node:child_process';

/** Makes a branch of that many files below big/, ten to a folder, none of them like another branch's. */
export function importFiles(box, branch: string, count: number): void {
  const files = Array.from({ length: count }, (_, n) => {
    const folder = Math.floor(n / 10);
    const name = `big/part${folder % 70}/module${folder}/file${n}.js`;
    return `M 644 inline ${name}\ndata <<.\n${branch} ${name}\n.\n`;
  });
  const input = `commit refs/heads/${branch}\ncommitter T <t@example.invalid> 1 +0000\ndata 0\n${files.join('')}`;
  execFileSync('git', ['fast-import', '--quiet'], { cwd: box.project, env: box.env, input });
}
