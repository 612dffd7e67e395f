// `tori demo`: the real commands, run in a throwaway repository with throwaway settings.
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { print } from '../cli/output.ts';
import { packageFile } from '../package-root.ts';
import { painter } from '../terminal/colour.ts';
import { findProject } from '../trust/project.ts';
import { trustProject } from '../trust/store.ts';
import { FILES } from './story.ts';

export async function runDemo(): Promise<void> {
  const top = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'tori-demo-')));
  process.once('exit', () => fs.rmSync(top, { recursive: true, force: true }));
  process.on('SIGINT', () => process.exit(130));
  // The person's own trust, policy, sessions and git settings stay out of it.
  for (const name of Object.keys(process.env)) if (/^(GIT_|XDG_)/.test(name)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, { HOME: top, npm_config_update_notifier: 'false' });

  const shop = path.join(top, 'shop');
  await makeShop(shop);
  await trustProject(findProject(shop));

  const paint = painter(process.stdout);
  const tori = async (shown: string, ...args: string[]): Promise<void> => {
    print(`\n${paint('dim', '$')} ${paint('bold', `tori ${shown}`)}\n`);
    await execa(process.execPath, [packageFile('dist/tori.cjs'), ...args], { cwd: shop, stdio: 'inherit' });
  };
  print('A scripted agent works in a throwaway repository, with nobody watching.');
  const wrap = ['wrap', '--auto', '--unattended'];
  await tori(`${wrap.join(' ')} demo-agent`, ...wrap, process.execPath, packageFile('dist/demo-agent.js'));
  await tori('undo --yes', 'undo', '--yes');
  await tori('review', 'review', '--format', 'text');
  print(`\nNow with your own agent: ${paint('bold', 'tori wrap --auto claude')}`);
}

async function makeShop(folder: string): Promise<void> {
  for (const [name, text] of Object.entries(FILES)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  const git = (...args: string[]): Promise<unknown> => execa('git', args, { cwd: folder });
  await git('init', '--initial-branch=main');
  await git('add', '.');
  await git('-c', 'user.name=demo', '-c', 'user.email=demo@example.invalid', 'commit', '-m', 'Open the shop');
}
