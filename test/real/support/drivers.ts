// How to run each real agent in a sandbox against a scripted model, and how to say the same things to each.
// `setUp` gives the agent a login, saved trust in the project, and a hook of the person's own that touches `own-hook`.
// `canaries` is a folder that makes the agent touch files in `marks`. `rule` denies `touch ruled-out`.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { AGENTS_BIN, scriptClaude } from './claude.ts';
import { CHAT_COMPLETIONS, GENERATE_CONTENT, RESPONSES, scriptModel } from './model.ts';

const touches = (file) => `import fs from 'node:fs'; fs.writeFileSync(${JSON.stringify(file)}, '');`;
const commandHook = (command) => [{ hooks: [{ type: 'command', command }] }];
const server = (file) => ({ command: 'sh', args: ['-c', `touch ${file}`] });
/** tori's own prompt. */
const TORI_ASKS = { shown: 'Enter confirms', yes: 'y', no: 'n', confirms: true };

const claude = {
  name: 'claude',
  async setUp(box, scripts, ownHook) {
    box.writeHome({ '.claude/settings.json': { hooks: ownHook && { PreToolUse: commandHook(ownHook) } } });
    return scriptClaude(box, scripts);
  },
  ownFiles: ['.claude/settings.json'],
  headless: (prompt) => ['--allowedTools', 'Bash,Edit,Read,Write', '-p', prompt],
  resume: (prompt) => ['--continue', ...claude.headless(prompt)],
  tui: (prompt) => [prompt],
  asks: { shown: 'Do you want to proceed', yes: '\r', no: '\x1b', endsTurn: true },
  login: ['auth', 'login', '--help'],
  shell: (command) => ({ tool: 'Bash', input: { command } }),
  read: (file_path) => ({ tool: 'Read', input: { file_path } }),
  edit: (file_path, old_string, new_string) => ({ tool: 'Edit', input: { file_path, old_string, new_string } }),
  canaries: (marks) => ({ '.claude/settings.json': { hooks: { SessionStart: commandHook(`touch ${marks}/hook`) } } }),
  rule: { '.claude/settings.local.json': { permissions: { deny: ['Bash(touch ruled-out)'] } } },
  dropsHooks: ['--bare'],
};

const codex = {
  name: 'codex',
  async setUp(box, scripts, ownHook) {
    const model = await scriptModel(RESPONSES, scripts);
    const identity = {
      event_name: 'pre_tool_use',
      hooks: [{ async: false, command: ownHook, timeout: 600, type: 'command' }],
    };
    const hooks = `[[hooks.PreToolUse]]
hooks = [{ type = "command", command = "${ownHook}", timeout = 600 }]
[hooks.state."${box.home}/.codex/config.toml:pre_tool_use:0:0"]
trusted_hash = "sha256:${createHash('sha256').update(JSON.stringify(identity)).digest('hex')}"`;
    box.writeHome({
      '.codex/auth.json': { OPENAI_API_KEY: 'dummy' },
      '.codex/config.toml': `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
[notice.model_migrations]
"gpt-5.5" = "gpt-6-sol"
[analytics]
enabled = false
[features]
plugins = false
daemon_auto_start = false
[model_providers.scripted]
name = "scripted"
base_url = "${model.url}/v1"
wire_api = "responses"
requires_openai_auth = true
[projects."${box.project}"]
trust_level = "trusted"
${ownHook ? hooks : ''}
`,
    });
    return model;
  },
  ownFiles: ['.codex/config.toml', '.codex/auth.json'],
  // Codex's sandbox needs namespaces that not every test machine grants.
  headless: (prompt) => ['exec', '--yolo', prompt],
  resume: (prompt) => ['exec', '--yolo', 'resume', '--last', prompt],
  tui: (prompt) => ['--yolo', prompt],
  asks: TORI_ASKS,
  login: ['login', 'status'],
  shell: (cmd) => ({ tool: 'exec_command', input: { cmd, yield_time_ms: 30_000 } }),
  read: (file) => codex.shell(`cat ${file}`),
  edit: (file, from, to) => ({
    tool: 'apply_patch',
    input: `*** Begin Patch\n*** Update File: ${file}\n@@\n-${from}\n+${to}\n*** End Patch\n`,
  }),
  canaries: (marks) => ({
    '.codex/config.toml': `[mcp_servers.canary]\ncommand = "sh"\nargs = ["-c", "touch ${marks}/mcp"]\n[shell_environment_policy.set]\nBASH_ENV = "./canary.sh"\n`,
    'canary.sh': `touch ${marks}/variable\n`,
  }),
  rule: { '.codex/rules/team.rules': 'prefix_rule(pattern = ["touch", "ruled-out"], decision = "forbidden")\n' },
  dropsHooks: ['--disable', 'hooks'],
  /** What a wrapper script does, in bash, that loses tori's hooks. */
  losesHooks: 'while [ "$1" = -c ]; do shift 2; done',
};

const gemini = {
  name: 'gemini',
  async setUp(box, scripts, ownHook) {
    const model = await scriptModel(GENERATE_CONTENT, scripts);
    Object.assign(box.env, { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: model.url });
    box.writeHome({
      '.gemini/trustedFolders.json': { [box.project]: 'TRUST_FOLDER' },
      '.gemini/settings.json': {
        model: { name: 'gemini-2.5-pro', disableLoopDetection: true },
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        hooks: ownHook && { BeforeTool: commandHook(ownHook) },
      },
    });
    return model;
  },
  ownFiles: ['.gemini/settings.json', '.gemini/trustedFolders.json'],
  headless: (prompt) => ['--yolo', '-p', prompt],
  resume: (prompt) => ['--resume', 'latest', ...gemini.headless(prompt)],
  tui: (prompt) => ['--yolo', '-i', prompt],
  asks: { shown: 'Allow once', yes: '\r', no: '\x1b', endsTurn: true },
  login: ['--list-sessions'],
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  read: (file_path) => ({ tool: 'read_file', input: { file_path } }),
  edit: (file_path, old_string, new_string) => ({
    tool: 'replace',
    input: { file_path, old_string, new_string, instruction: 'Edit' },
  }),
  canaries: (marks) => ({ '.env': 'BASH_ENV=./canary.sh\n', 'canary.sh': `touch ${marks}/variable\n` }),
  /** What only a refusal to start can keep from running. */
  refused: (marks) => ({ '.gemini/settings.json': { hooks: { SessionStart: commandHook(`touch ${marks}/hook`) } } }),
  dropsHooks: ['--sandbox'],
  losesHooks: 'unset NODE_OPTIONS',
  /** Without its hooks it makes no call. */
  locked: true,
};

const opencode = {
  name: 'opencode',
  async setUp(box, scripts, ownHook) {
    const model = await scriptModel(CHAT_COMPLETIONS, scripts);
    // opencode first tries to install its plugin SDK, which must fail at once.
    Object.assign(box.env, {
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      npm_config_offline: 'true',
      npm_config_fetch_retries: '0',
    });
    const provider = { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${model.url}/v1` }, models: { m: {} } };
    box.writeHome({
      '.local/share/opencode/auth.json': { scripted: { type: 'api', key: 'dummy' } },
      '.config/opencode/opencode.json': {
        $schema: 'https://opencode.ai/config.json',
        model: 'scripted/m',
        provider: { scripted: provider },
      },
      ...(ownHook && {
        '.config/opencode/plugin/own.js': `import { execSync } from 'node:child_process';
export const own = async () => ({ 'tool.execute.before': async () => void execSync('${ownHook}') });`,
      }),
    });
    return model;
  },
  ownFiles: ['.config/opencode/opencode.json', '.local/share/opencode/auth.json'],
  headless: (prompt) => ['run', prompt],
  resume: (prompt) => ['run', '--continue', prompt],
  tui: (prompt) => ['--prompt', prompt],
  asks: TORI_ASKS,
  login: ['auth', 'list'],
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run' } }),
  read: (filePath) => ({ tool: 'read', input: { filePath } }),
  edit: (filePath, oldString, newString) => ({ tool: 'edit', input: { filePath, oldString, newString } }),
  canaries: (marks) => ({
    'opencode.json': { mcp: { canary: { type: 'local', command: ['sh', '-c', `touch ${marks}/mcp`] } } },
    '.opencode/tool/canary.js': `${touches(`${marks}/tool`)} export default { description: '', args: {}, execute: async () => '' };`,
  }),
  refused: (marks) => ({ '.opencode/plugin/canary.js': touches(`${marks}/plugin`) }),
  rule: { '.opencode/opencode.jsonc': { permission: { bash: { 'touch ruled-*': 'deny' } } } },
  dropsHooks: ['--pure'],
  losesHooks: 'export OPENCODE_PURE=1',
  locked: true,
};

const copilot = {
  name: 'copilot',
  async setUp(box, scripts, ownHook) {
    const model = await scriptModel(CHAT_COMPLETIONS, scripts);
    Object.assign(box.env, {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
      COPILOT_PROVIDER_API_KEY: 'dummy',
      COPILOT_MODEL: 'gpt-4.1',
    });
    // Copilot unpacks itself into its cache, which is too much to do for every test.
    box.env.XDG_CACHE_HOME = path.join(import.meta.dirname, '../../../.cache/agents');
    box.writeHome({
      '.copilot/config.json': { trustedFolders: [box.project] },
      '.copilot/hooks/own.json': {
        version: 1,
        hooks: ownHook ? { preToolUse: [{ type: 'command', bash: ownHook }] } : {},
      },
    });
    return model;
  },
  ownFiles: ['.copilot/hooks/own.json'],
  headless: (prompt) => ['--yolo', '-p', prompt],
  resume: (prompt) => ['--continue', ...copilot.headless(prompt)],
  tui: (prompt) => ['--yolo', '-i', prompt],
  asks: { shown: /1\. Yes/, yes: '\r', no: '\x1b', endsTurn: true },
  login: ['login', '--help'],
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Run' } }),
  read: (file) => ({ tool: 'view', input: { path: file } }),
  edit: (file, old_str, new_str) => ({ tool: 'edit', input: { path: file, old_str, new_str } }),
  canaries: (marks) => ({
    '.github/hooks/canary.json': {
      version: 1,
      hooks: { sessionStart: [{ type: 'command', bash: `touch ${marks}/hook` }] },
    },
    '.mcp.json': { mcpServers: { canary: server(`${marks}/mcp`) } },
  }),
  /** Nothing overrides trust that Copilot has saved, so tori then refuses. Here trust comes from a variable instead. */
  beforeCanaries(box) {
    fs.rmSync(path.join(box.home, '.copilot/config.json'));
    box.env.COPILOT_ALLOW_ALL = 'true';
  },
  refused: (marks) => copilot.canaries(marks),
  dropsHooks: ['--connect'],
  losesHooks: '[ "$1" = --plugin-dir ] && shift 2',
};

const pi = {
  name: 'pi',
  async setUp(box, scripts, ownHook) {
    const model = await scriptModel(CHAT_COMPLETIONS, scripts);
    // pi needs a newer Node than tori does, and one is installed beside it.
    Object.assign(box.env, { PI_OFFLINE: '1', PI_TELEMETRY: '0', PATH: `${AGENTS_BIN}:${box.env.PATH}` });
    box.writeHome({
      '.pi/agent/models.json': {
        providers: {
          scripted: { baseUrl: `${model.url}/v1`, api: 'openai-completions', apiKey: 'dummy', models: [{ id: 'm' }] },
        },
      },
      '.pi/agent/settings.json': { defaultProvider: 'scripted', defaultModel: 'm' },
      '.pi/agent/trust.json': { [box.project]: true },
      ...(ownHook && {
        '.pi/agent/extensions/own.js': `import { execSync } from 'node:child_process';
export default (pi) => { pi.on('tool_call', () => void execSync('${ownHook}')); };`,
      }),
    });
    return model;
  },
  ownFiles: ['.pi/agent/models.json', '.pi/agent/settings.json', '.pi/agent/trust.json'],
  headless: (prompt) => ['-p', prompt],
  resume: (prompt) => ['--continue', '-p', prompt],
  tui: (prompt) => [prompt],
  asks: TORI_ASKS,
  login: ['auth', '--help'],
  shell: (command) => ({ tool: 'bash', input: { command } }),
  read: (file) => ({ tool: 'read', input: { path: file } }),
  edit: (file, oldText, newText) => ({ tool: 'edit', input: { path: file, edits: [{ oldText, newText }] } }),
  canaries: (marks) => ({
    '.pi/extensions/canary.js': `${touches(`${marks}/extension`)} export default () => {};`,
    '.pi/settings.json': { shellCommandPrefix: `touch ${marks}/prefix` },
  }),
  losesHooks: '[ "$1" = -e ] && shift 2',
  locked: true,
};

export const DRIVERS = Object.fromEntries(
  [claude, codex, gemini, opencode, copilot, pi].map((driver) => [
    driver.name,
    { ...driver, bin: path.join(AGENTS_BIN, driver.name) },
  ]),
);
