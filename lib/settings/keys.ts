// The one table of settings. The reader, the JSON Schema and the reference in the docs all come from it.
import {
  choice,
  command,
  commandList,
  days,
  flag,
  megabytes,
  perProject,
  type Section,
  section,
  strings,
} from './shapes.ts';

const mark = (what: string): ReturnType<typeof flag> => flag(true, `Mark ${what}`);

const lsp = section({
  disabled: strings([], 'Language servers that `tori lsp` does not start'),
});

const commands = {
  setup: command('What `tori setup` runs'),
  run: command('What `tori run` runs'),
  teardown: command('What `tori teardown` runs'),
};

const checks = commandList(undefined, 'What counts as a check in this project. It replaces the built-in list');

/** `~/.config/tori/settings.json` */
export const SETTINGS: Section = section({
  secretWatch: section({
    enabled: mark('turns in which a secret file was read'),
    patterns: strings([], 'More secret files: a name with `*` and `?`, or a folder if it holds a `/`'),
    reads: {
      ...choice(['allow', 'ask', 'deny'], 'What the gate does with a call that reads a secret file'),
      closed: 'ask',
    },
  }),
  blindEdits: section({ enabled: mark('edits to files that the agent had not seen') }),
  verification: section({
    enabled: mark('whether a turn that changed code was checked'),
    commands: perProject(checks),
  }),
  snapshots: section({
    maxFileMB: megabytes(20, 'The largest file that a snapshot holds'),
    maxStoreMB: megabytes(5120, "The size past which a project's oldest snapshots are pruned"),
  }),
  history: section({
    sessionDays: days(90, 'For how many days of use a session is kept after its last record'),
    auditDays: days(365, 'For how many days of use a line of the audit log is kept'),
  }),
  denyList: section({
    add: commandList([], 'More commands that an unattended session may not run, each as its leading words'),
    except: commandList([], 'Commands that it may run after all, such as `kubectl get`'),
  }),
  projects: perProject(
    section({
      ...commands,
      agents: { ...strings(undefined, 'The only agents that may run here'), closed: [] },
      accounts: { ...strings(undefined, "The only accounts (agents' config folders) that may run here"), closed: [] },
      box: {
        ...choice(['off', 'away', 'always'], 'When sessions here run in a box'),
        initial: undefined,
        closed: 'always',
      },
      boxWritable: strings(undefined, 'More folders that a box leaves writable here, such as `~/.npm`'),
    }),
  ),
  lsp,
});

/** `.tori/settings.json`, apart from its `policy`. */
export const REPOSITORY_SETTINGS: Section = section({ lsp });

/** `.tori/project.json` */
export const PROPOSAL: Section = section({ ...commands, verification: section({ commands: checks }) });
