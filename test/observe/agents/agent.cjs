// A scripted agent with no hooks, which takes the same steps as agent.py.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');

for (const [kind, what, text = ''] of JSON.parse(process.argv[2])) {
  if (kind === 'sh' || kind === 'run') {
    const done = kind === 'sh' ? spawnSync(what, { shell: true }) : spawnSync(what[0], what.slice(1));
    console.log(`${done.stdout}${done.stderr}[${done.status === 0 ? 'ok' : 'failed'}]`);
  }
  const old = kind === 'read' || kind === 'edit' ? fs.readFileSync(what, 'utf8') : '';
  if (kind === 'write' || kind === 'edit') fs.writeFileSync(what, old + text);
}
