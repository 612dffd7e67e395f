import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { serverShims } from '../../lib/lsp/shims.ts';
import { findProject } from '../../lib/trust/project.ts';
import { revokeProject, trustProject } from '../../lib/trust/store.ts';
import { sandbox, TORI } from '../support/sandbox.ts';
import { openEditor, uri } from './editor.ts';

/** Notes its start, starts a helper, and answers each request with what it has been sent so far. */
const server = (label) => `#!/usr/bin/env node
const fs = require('fs');
fs.appendFileSync(process.env.HOME + '/started', '${label}\\n');
if (process.argv[2] === '--version' || process.argv[2] === 'check') { console.log(process.cwd()); process.exit(3); }
const helper = require('child_process').spawn('sleep', ['600'], { stdio: 'ignore' });
const seen = [];
let rest = '';
process.stdin.on('end', () => process.exit(0)).on('data', (chunk) => {
  rest += chunk;
  for (let m; (m = /^Content-Length: (\\d+)\\r\\n\\r\\n/.exec(rest)) && rest.length >= m[0].length + +m[1]; ) {
    const { id, method, params } = JSON.parse(rest.substr(m[0].length, +m[1]));
    rest = rest.slice(m[0].length + +m[1]);
    seen.push(method);
    const result = { seen, cwd: process.cwd(), args: process.argv.slice(2), pids: [process.pid, helper.pid], uri: params?.find };
    const body = JSON.stringify({ id, result });
    if (id) process.stdout.write('Content-Length: ' + Buffer.byteLength(body) + '\\r\\n\\r\\n' + body);
  }
});
`;

function setUp(files = {}, settings = {}) {
  const programs = { 'bin/pyright-langserver': server('own'), 'bin/yaml-language-server': server('own') };
  const box = sandbox({ files, homeFiles: { ...programs, '.config/tori/settings.json': settings } });
  box.env.PATH = `${box.home}/bin:${box.env.PATH}`;
  const project = findProject(box.project);
  const open = (file, args, options = {}) => {
    const editor = openEditor(file, args, { cwd: box.project, ...options, env: { ...box.env, ...options.env } });
    onTestFinished(() => (editor.child.kill(), editor.exited));
    return editor;
  };
  return {
    ...box,
    open,
    lsp: (name, options) => open(TORI, ['lsp', name], options),
    shims: () => serverShims({ project, runFolder: path.join(box.temp, "run é 'x'!"), env: box.env }),
    trust: (folder = box.project) => trustProject(findProject(folder)),
    revoke: (folder = box.project) => revokeProject(findProject(folder)),
    starts: () => (box.exists(`${box.home}/started`) ? box.read(`${box.home}/started`).trim().split('\n') : []),
    clone: (name) => (box.git('init', '-q', name), path.resolve(box.project, name)),
  };
}

async function expectEnded(box, pids) {
  const states = async () => (await box.run('ps', ['-o', 'stat=', '-p', pids.join(',')])).stdout;
  await vi.waitFor(async () => expect(await states()).toMatch(/^(\s*Z\S*)*$/), 20_000);
}

describe('tori lsp', () => {
  test('waits for trust, then starts on the same connection, and stops with its helpers on revoke', async () => {
    const box = setUp();
    const editor = box.lsp('pyright');
    const started = editor.initialize(box.project);
    expect((await editor.told('waits for trust')).params.message).toContain(`tori trust ${box.project}`);
    expect(box.starts()).toEqual([]);
    await box.trust();
    const { result } = await started;
    expect(result).toMatchObject({ seen: ['initialize'], args: ['--stdio'] });
    await box.revoke();
    await editor.told('no longer trusted');
    expect(await editor.exited).toBe(126);
    await expectEnded(box, result.pids);
  });

  test('starts a server that loads no project code at once, and ends with the editor', async () => {
    const box = setUp();
    const editor = box.lsp('yaml');
    const { result } = await editor.initialize(box.project);
    editor.child.stdin.end();
    expect(await editor.exited).toBe(0);
    await expectEnded(box, result.pids);
  });

  test('lets a waiting editor shut down', async () => {
    const box = setUp();
    const editor = box.lsp('pyright');
    editor.initialize(box.project);
    expect(await editor.request('shutdown')).toMatchObject({ result: null });
    editor.notify('exit');
    expect(await editor.exited).toBe(0);
    expect(box.starts()).toEqual([]);
  });

  test('judges the workspace that the editor names, not the folder that it is in', async () => {
    const box = setUp();
    await box.trust();
    const clone = box.clone('a clone é');
    const outward = box.lsp('pyright');
    outward.initialize(clone);
    await outward.told('a clone é');
    expect(box.starts()).toEqual([]);
    const inward = box.lsp('pyright', { cwd: clone });
    expect((await inward.initialize(box.project)).result.cwd).toBe(box.project);
  });

  test('keeps an untrusted clone from a running server, and tells it once that is trusted', async () => {
    const box = setUp();
    await box.trust();
    const clone = box.clone('clone');
    const editor = box.lsp('pyright');
    await editor.initialize(box.project);
    const textDocument = { uri: uri(`${clone}/a.py`) };
    editor.notify('workspace/didChangeWorkspaceFolders', { event: { added: [{ uri: uri(clone) }] } });
    editor.notify('textDocument/didOpen', { textDocument });
    expect((await editor.request('textDocument/hover', { textDocument })).result).toBeNull();
    await editor.told('is kept out of');
    expect((await editor.request('ping')).result.seen).toEqual(['initialize', 'ping']);
    await box.trust(clone);
    expect((await editor.request('textDocument/hover', { textDocument })).result.seen.slice(2)).toEqual([
      'workspace/didChangeWorkspaceFolders',
      'textDocument/didOpen',
      'textDocument/hover',
    ]);
    await box.revoke(clone);
    expect(await editor.exited).toBe(126);
  });

  test('opens a library file to which the server itself pointed', async () => {
    const box = setUp();
    await box.trust();
    const editor = box.lsp('pyright');
    await editor.initialize(box.project);
    const library = uri(`${box.home}/library/a.py`);
    await editor.request('textDocument/definition', { find: library });
    expect((await editor.request('textDocument/hover', { textDocument: { uri: library } })).result).not.toBeNull();
  });

  test("takes neither the server nor its interpreter from an untrusted project's folders on PATH", async () => {
    const node = '#!/bin/sh\necho node >> "$HOME/started"\n';
    const box = setUp({ 'bin/yaml-language-server': server('project'), 'tools/node': node });
    fs.mkdirSync(`${box.home}/links`);
    fs.symlinkSync(`${box.project}/bin/yaml-language-server`, `${box.home}/links/yaml-language-server`);
    const env = { PATH: `bin:${box.project}/bin:${box.project}/tools:${box.home}/links:${box.env.PATH}` };
    await box.open(process.execPath, [TORI, 'lsp', 'yaml'], { env }).initialize(box.project);
    expect(box.starts()).toEqual(['own']);
  });

  test("uses a project's only copy once the project is trusted", async () => {
    const box = setUp({ 'bin/docker-langserver': server('project') });
    const editor = box.lsp('dockerfile', { env: { PATH: `${box.project}/bin:${box.env.PATH}` } });
    const started = editor.initialize(box.project);
    await editor.told("the project's own");
    await box.trust();
    await started;
    await box.revoke();
    expect(await editor.exited).toBe(126);
  });

  test.each([
    ['the user', { '.tori/settings.json': { lsp: { disabled: [] } } }, { lsp: { disabled: ['YAML'] } }, 'turned off'],
    ['the repository', { '.tori/settings.json': { lsp: { disabled: ['yaml-language-server'] } } }, {}, 'turned off'],
    ['a damaged file', {}, '{"lsp": ', 'settings.json:1'],
  ])('is turned off by %s', async (_who, files, settings, text) => {
    const box = setUp(files, settings);
    const editor = box.lsp('yaml');
    expect((await editor.initialize(box.project)).error.message).toContain(text);
    expect(await editor.exited).toBe(126);
    expect(box.starts()).toEqual([]);
  });

  test('says how to get a missing server, and suggests a name', async () => {
    const box = setUp();
    expect(await box.tori(['lsp', 'json'])).toMatchObject({
      exitCode: 127,
      stderr: expect.stringContaining('tori lsp install json'),
    });
    expect((await box.tori(['lsp', 'typscript'])).stderr).toContain('Did you mean "typescript"?');
  });

  test('closes a connection whose frames make no sense', async () => {
    const box = setUp();
    const { exitCode, stderr } = await box.tori(['lsp', 'yaml'], { input: 'Content-Length: many\r\n\r\n{}' });
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('no usable Content-Length')]);
  });

  test('lists what would start here', async () => {
    const box = setUp();
    const rows = JSON.parse((await box.tori(['lsp', 'list', '--json'])).stdout);
    const states = Object.fromEntries(rows.map(({ name, state }) => [name, state]));
    expect(states).toMatchObject({ yaml: 'starts', pyright: 'waits', json: 'missing' });
  });
});

describe('a server that an agent starts by itself', () => {
  test('has a shim only if it is gated and on PATH', () => {
    const box = setUp();
    const shims = fs.readdirSync(box.shims().PATH.split(':')[0]);
    expect(shims).toContain('pyright-langserver');
    expect(shims).not.toContain('yaml-language-server');
    expect(serverShims({ project: findProject(box.project), runFolder: box.temp, env: { PATH: box.temp } })).toEqual(
      {},
    );
  });

  test('waits for trust, with its own arguments', async () => {
    const box = setUp();
    const editor = box.open('pyright-langserver', ['--stdio', 'a b'], { env: box.shims() });
    const started = editor.initialize(box.project);
    await editor.told('starts by itself');
    expect(box.starts()).toEqual([]);
    await box.trust();
    expect((await started).result.args).toEqual(['--stdio', 'a b']);
  });

  test('never hears of an untrusted workspace, though it started in a trusted folder', async () => {
    const box = setUp();
    await box.trust();
    const clone = box.clone('clone');
    const editor = box.open('pyright-langserver', [], { env: box.shims() });
    const started = editor.initialize(clone);
    await editor.told('starts by itself');
    expect(editor.messages.filter(({ id }) => id)).toEqual([]);
    await box.trust(clone);
    expect((await started).result.seen).toEqual(['initialize']);
  });

  test('leaves a trusted debugger its own input', async () => {
    const box = setUp();
    box.writeHome({ 'bin/lldb': '#!/bin/sh\necho ran\n' });
    const run = () => box.run('sh', ['-c', 'lldb --batch; cat'], { env: box.shims(), input: 'rest' });
    expect((await run()).stdout).not.toContain('ran');
    await box.trust();
    expect((await run()).stdout).toBe('ran\nrest');
  });

  test('as a plain command is refused before trust, tells its version, and runs as usual after', async () => {
    const box = setUp();
    const env = box.shims();
    expect((await box.run('pyright-langserver', ['check'], { env })).exitCode).toBe(126);
    expect(box.starts()).toEqual([]);
    expect((await box.run('pyright-langserver', ['--version'], { env })).stdout).toBe('/');
    await box.trust();
    const result = await box.run('pyright-langserver', ['check'], { env, stdin: 'pipe' });
    expect(result).toMatchObject({ exitCode: 3, stdout: box.project, stderr: '' });
  });
});
