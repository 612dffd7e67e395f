// Installs every catalog entry from the npm registry into a throwaway home, and starts it through the built tori.
// It needs the network, so it is not part of the suite: npx tsx test/lsp/check-catalog.ts
import assert from 'node:assert';
import { execFileSync } from 'node:child_process';
import { CATALOG, describeSource } from '../../lib/lsp/catalog.ts';
import { findServer } from '../../lib/lsp/servers.ts';
import { findProject } from '../../lib/trust/project.ts';
import { revokeProject, trustProject } from '../../lib/trust/store.ts';
import { createSandbox, TORI } from '../support/sandbox.ts';
import { openEditor, uri } from './editor.ts';

const registry = execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim();
const { NODE_EXTRA_CA_CERTS, HTTPS_PROXY } = process.env;
// Code that a formatter or compiler would load from a project. A server that starts without trust must run none of it.
const canary = "require('fs').writeFileSync(process.env.HOME + '/ran', '')";
const loadable = [
  '.prettierrc.js',
  'prettier.config.js',
  ...['prettier', 'typescript'].map((name) => `node_modules/${name}/index.js`),
];
const files = Object.fromEntries(loadable.map((file) => [file, canary]));
const box = createSandbox({ files, env: { npm_config_registry: registry, NODE_EXTRA_CA_CERTS, HTTPS_PROXY } });
process.env.XDG_CONFIG_HOME = `${box.home}/.config`;
const project = findProject(box.project);
try {
  for (const [name, source] of Object.entries(CATALOG)) {
    await box.tori(['lsp', 'install', name], { reject: true });
    await revokeProject(project);
    const editor = openEditor(TORI, ['lsp', name], { cwd: box.project, env: box.env });
    const started = editor.initialize(box.project);
    if (findServer(name).loads) {
      await editor.told('waits for trust');
      await trustProject(project);
    }
    const { result, error } = await started;
    assert(result?.capabilities.textDocumentSync, `${name}: ${JSON.stringify(error)}`);
    if (!findServer(name).loads) {
      const textDocument = { uri: uri(`${box.project}/a.${name}`), languageId: name, version: 1, text: 'a:   1' };
      editor.notify('initialized', {});
      editor.notify('textDocument/didOpen', { textDocument });
      await editor.request('textDocument/formatting', { textDocument, options: { tabSize: 2, insertSpaces: true } });
      assert(!box.exists(`${box.home}/ran`), `${name} ran the project's code`);
    }
    await editor.request('shutdown');
    editor.notify('exit');
    console.log(`${name}: ${describeSource(source)} started, and exited with ${await editor.exited}`);
  }
} finally {
  box.remove();
}
