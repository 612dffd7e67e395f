import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const program = (label) => `#!/bin/sh\necho ${label}\n`;
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

async function serve(files) {
  const server = http.createServer(({ url }, response) => response.writeHead(files[url] ? 200 : 404).end(files[url]));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

async function installRelease(box, bytes, hash = sha256(bytes)) {
  return box.tori(['lsp', 'install', 'zls', '--url', `${await serve({ '/zls': bytes })}/zls`, '--sha256', hash]);
}

const tarball = async (box, folder) =>
  (await box.run('tar', ['-czf', '-', folder], { encoding: 'buffer', stripFinalNewline: false })).stdout;
const version = async (box, options) => (await box.tori(['lsp', 'zls', '--version'], options)).stdout;

test("installs a program, a .gz and a .tar.gz, and the user's own copy still wins", async () => {
  const box = sandbox({ files: { 'zls-1/bin/zls': program('tar') }, homeFiles: { 'bin/zls': program('own') } });
  const releases = { bare: program('bare'), gz: gzipSync(program('gz')), tar: await tarball(box, 'zls-1') };
  for (const [label, bytes] of Object.entries(releases)) {
    expect((await installRelease(box, bytes)).exitCode).toBe(0);
    expect(await version(box)).toBe(label);
  }
  expect(await version(box, { env: { PATH: `${box.env.PATH}:${box.home}/bin` } })).toBe('own');
});

test('writes nothing when the hash differs', async () => {
  const box = sandbox({ git: false });
  const { exitCode, stderr } = await installRelease(box, program('other'), sha256('pinned'));
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('is not the pinned release')]);
  expect([...fs.readdirSync(box.home), ...fs.readdirSync(box.temp)]).toEqual(['.gitconfig']);
});

test('keeps the earlier install when a release holds no such program', async () => {
  const box = sandbox({ files: { 'docs/README': 'x' } });
  await installRelease(box, program('first'));
  expect((await installRelease(box, await tarball(box, 'docs'))).stderr).toContain('holds no program named zls');
  expect(await version(box)).toBe('first');
  expect(fs.readdirSync(`${box.home}/.config/tori/servers/packages`)).toHaveLength(1);
});

test("takes the exact version from the user's registry, and runs no install script", async () => {
  const [name, pinned] = ['dockerfile-language-server-nodejs', '0.15.0'];
  const manifest = { name, version: pinned, bin: { 'docker-langserver': 'cli' }, scripts: { install: 'touch ~/ran' } };
  const box = sandbox({
    files: {
      'package/package.json': manifest,
      'package/cli': program('pinned'),
      '.npmrc': 'bin-links=false\ndry-run=true',
    },
  });
  const files = { '/package.tgz': await tarball(box, 'package') };
  const registry = await serve(files);
  const versions = {
    [pinned]: { ...manifest, dist: { tarball: `${registry}/package.tgz` } },
    '0.15.1': { ...manifest, version: '0.15.1', dist: { tarball: `${registry}/missing.tgz` } },
  };
  files[`/${name}`] = JSON.stringify({ name, versions, 'dist-tags': { latest: '0.15.1' } });
  box.writeHome({ '.npmrc': `registry=${registry}\nupdate-notifier=false` });
  await box.tori(['lsp', 'install', 'dockerfile'], { reject: true });
  expect((await box.tori(['lsp', 'dockerfile', '--version'])).stdout).toBe('pinned');
  expect(box.exists(`${box.home}/ran`)).toBe(false);
});

test('is refused inside a session', async () => {
  const box = sandbox({ git: false });
  const options = ['--url', `${await serve({})}/zls`, '--sha256', sha256('')];
  expect((await box.tori(['lsp', 'install', 'zls', ...options], { env: { TORI_SESSION: 's' } })).stderr).toContain(
    'is for a person',
  );
});
