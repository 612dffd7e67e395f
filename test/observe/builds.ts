// Real builds, and an agent that runs one and times it. The tests compare their results; the benchmark, their times too.
import { homedir } from 'node:os';

export const BUILDS = {
  'make -j': { needs: 'make -v && cc -v', line: 'make -s clean && make -s -j4 && ./out/app' },
  npm: { needs: 'npm -v', line: 'npm run -s build && npm test -s | grep -E "^# (pass|fail)"' },
  cargo: {
    needs: 'cargo -V',
    line: 'cargo clean -q && cargo test -q --offline --workspace 2>&1 | grep -o "[0-9]* passed; [0-9]* failed"',
  },
  'cargo, one small crate': {
    needs: 'cargo -V',
    line: 'cargo clean -q && cargo test -q --offline -p part0 2>&1 | grep -o "[0-9]* passed; [0-9]* failed"',
  },
  pytest: { needs: 'pytest --version', line: 'pytest -q -p no:cacheprovider | grep -o "[0-9]* passed"' },
  'background jobs': { needs: 'true', line: 'sh jobs.sh' },
};

export function buildFiles(size) {
  const each = (make) => Array.from({ length: size }, (_, n) => make(n));
  const headers = '#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n';
  const rust = each((n) => `#[test]\nfn t${n}() { assert_eq!(format!("{}", ${n}), "${n}"); }`).join('\n');
  return {
    '.gitignore': 'out\ntarget\n__pycache__\nCargo.lock\n',
    ...Object.fromEntries(
      each((n) => [
        `c/f${n}.c`,
        `${headers}int f${n}(int x) { char b[32]; sprintf(b, "%d", x * ${n}); return strlen(b); }\n`,
      ]),
    ),
    'c/main.c': `${headers}${each((n) => `int f${n}(int);`).join('')}\nint main() { printf("%d\\n", ${each((n) => `f${n}(7)`).join('+')}); }\n`,
    Makefile: [
      'out/app: $(patsubst c/%.c,out/%.o,$(wildcard c/*.c))\n\tcc -o $@ $^',
      'out/%.o: c/%.c | out\n\tcc -O2 -c -o $@ $<',
      'out:\n\tmkdir out',
      'clean:\n\trm -rf out\n',
    ].join('\n'),
    'package.json': {
      scripts: { build: 'node --check js/0.test.js', test: 'node --test --test-reporter=tap js/*.test.js' },
    },
    ...Object.fromEntries(each((n) => [`js/${n % 40}.test.js`, "require('node:test')('adds', () => {});\n"])),
    'Cargo.toml': '[workspace]\nresolver = "2"\nmembers = ["crates/*"]\n',
    ...Object.fromEntries(
      each((n) => `part${Math.floor(n / 20)}`).flatMap((name) => [
        [`crates/${name}/Cargo.toml`, `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`],
        [`crates/${name}/src/lib.rs`, rust],
      ]),
    ),
    'test_sample.py': `import subprocess, sys\n${each((n) => `def test_${n}():\n    subprocess.run([sys.executable, "-Sc", "0"], check=True)`).join('\n')}\n`,
    // A job that ends while its shell is in a trapped call is what breaks programs under a careless filter.
    'jobs.sh': `for n in $(seq ${size}); do\n  seq 100000 | sort -r >/dev/null &\n  sh -c "true & exec expr $n + 1"\ndone | cksum\nwait\n`,
  };
}

const AGENT = `
Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Number(process.argv[2]));
const start = performance.now();
const { stdout, stderr, status } = require('node:child_process').spawnSync('bash', ['-c', process.argv[1]]);
console.log(JSON.stringify({ output: stdout + stderr + status, ms: performance.now() - start }));`;

/** The toolchains stay where they are installed, though the home folder is the sandbox's. */
const TOOLCHAINS = { PATH: process.env.PATH, RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${homedir()}/.rustup` };

/** The agent first waits `thinkMs`, as for a model's reply. */
export async function runBuild(box, line, watch?: string, thinkMs = 0) {
  const options = { env: { ...TOOLCHAINS, npm_config_update_notifier: 'false' }, reject: true };
  const args = ['-e', AGENT, line, `${thinkMs}`];
  const wrapped = ['wrap', '--auto', '--watch', watch, 'node', ...args];
  return JSON.parse((await (watch ? box.tori(wrapped, options) : box.run('node', args, options))).stdout);
}
