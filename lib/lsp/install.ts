import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { execa } from 'execa';
import { warn } from '../cli/output.ts';
import { codeOf, messageOf, ToriError } from '../errors.ts';
import { isProgram } from '../files.ts';
import { sha256 } from '../hash.ts';
import { configPath, isWithin, realPath } from '../paths.ts';
import { makeFolder } from '../stored/files.ts';
import { findProject } from '../trust/project.ts';
import { isTrusted } from '../trust/store.ts';
import { describeSource, type Source } from './catalog.ts';
import { installedPath, searchPath } from './locate.ts';
import { fetchRelease } from './release.ts';
import type { Server } from './servers.ts';

/** Installs a server in tori's own folder and gives its path. A failure leaves the earlier install as it was. */
export async function install(server: Server, source: Source): Promise<string> {
  const link = installedPath(server);
  const identity = 'url' in source ? `${server.program} ${source.sha256.toLowerCase()}` : describeSource(source);
  // Servers that come in one package share its folder.
  const folder = configPath('servers/packages', sha256(identity).slice(0, 16));
  if (!fs.existsSync(folder)) await fill(folder, server, source);
  const fresh = `${link}.${process.pid}`;
  makeFolder(path.dirname(link));
  fs.symlinkSync(path.relative(path.dirname(link), programIn(folder, server, source)), fresh);
  fs.renameSync(fresh, link);
  return link;
}

async function fill(folder: string, server: Server, source: Source): Promise<void> {
  warn(`Fetching ${describeSource(source)}`);
  const bytes = 'url' in source ? await fetchRelease(source) : undefined;
  makeFolder(path.dirname(folder));
  const draft = fs.mkdtempSync(`${folder}.`);
  try {
    if (bytes) await unpack(bytes, draft, server);
    if ('npm' in source) await npmInstall(source.npm, draft);
    programIn(draft, server, source);
    fs.renameSync(draft, folder);
  } catch (error) {
    // Another install of the same thing got there first.
    if (codeOf(error) !== 'ENOTEMPTY') throw error;
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}

/** It runs away from the project, whose `.npmrc` could name another registry, and runs no install script. */
async function npmInstall(dependencies: Record<string, string>, folder: string): Promise<void> {
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
  const flags = ['--ignore-scripts', '--global=false', '--bin-links', '--no-audit', '--no-fund', '--loglevel=error'];
  await runTool('npm', ['install', `--prefix=${folder}`, ...flags], folder);
}

async function unpack(download: Buffer, folder: string, { program }: Server): Promise<void> {
  const bytes = download[0] === 0x1f && download[1] === 0x8b ? gunzipSync(download) : download;
  if (/^(PK\x03\x04|\xfd7zXZ|\x28\xb5\x2f\xfd|BZh)/.test(bytes.toString('latin1', 0, 5)))
    throw new ToriError('The release must be a program, a .gz or a .tar.gz. Unpack this one yourself, onto your PATH.');
  if (bytes.toString('latin1', 257, 262) === 'ustar') await runTool('tar', ['-xof', '-'], folder, bytes);
  else fs.writeFileSync(path.join(folder, program), bytes, { mode: 0o700 });
}

async function runTool(tool: string, args: string[], cwd: string, input?: Buffer): Promise<void> {
  const env = { PATH: searchPath([findProject(process.cwd())].filter((project) => !isTrusted(project))).join(':') };
  await execa(tool, args, { cwd, env, input: input ?? '' }).catch((error: { stderr?: string }) => {
    throw new ToriError(`Nothing was installed, because ${tool} failed:\n${error.stderr || messageOf(error)}`);
  });
}

function programIn(folder: string, { program }: Server, source: Source): string {
  const names =
    'npm' in source ? [`node_modules/.bin/${program}`] : fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const file = names
    .map((name) => path.join(folder, name))
    .find((each) => path.basename(each) === program && isProgram(each) && isWithin(realPath(each), realPath(folder)));
  if (!file) throw new ToriError(`Nothing was installed: ${describeSource(source)} holds no program named ${program}.`);
  return file;
}
