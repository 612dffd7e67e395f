import type { Command } from 'commander';
import { examples } from '../cli/examples.ts';
import { print, printJson, warn } from '../cli/output.ts';
import { ToriError } from '../errors.ts';
import { CATALOG, type Source } from '../lsp/catalog.ts';
import { serve } from '../lsp/gate.ts';
import { formatList, listServers } from '../lsp/list.ts';
import { findServer, type Server, SERVERS } from '../lsp/servers.ts';
import { tildify } from '../paths.ts';
import { requireRight } from '../protocol/local.ts';
import { nearName } from '../settings/suggest.ts';

export function define(command: Command): void {
  examples(
    command,
    'tori lsp list',
    'tori lsp install typescript',
    "tori lsp typescript    as the server's command in an editor",
  )
    .argument('<server>', 'a name from "tori lsp list --all", or its program')
    .argument('[args...]', "the server's own arguments, in place of the usual ones")
    .usage('<server> [args...] | list | install <server>')
    .passThroughOptions()
    .action(async (name: string, given: string[]) => {
      const server = requireServer(name);
      const args = given[0] === '--' ? given.slice(1) : given;
      process.exitCode = await serve({ server, args: args.length > 0 ? args : server.args, forEditor: true });
    });

  command
    .command('list')
    .description('Show which servers are here or can be installed, and which would start')
    .option('--all', 'show every server and debugger that tori knows')
    .option('--json', 'print JSON')
    .action(({ all, json }: { all?: true; json?: true }) => {
      const rows = listServers(process.cwd()).filter((row) => all || row.path || row.catalog);
      if (json) printJson(rows);
      else print(formatList(rows));
    });

  command
    .command('install')
    .description('Install a server from the pinned catalog')
    .argument('<server>')
    .option('--url <url>', 'install this release instead: a program, a .gz or a .tar.gz')
    .option('--sha256 <hex>', 'what the release must hash to')
    .action(async (name: string, { url, sha256 }: { url?: string; sha256?: string }) => {
      requireRight('lsp.install');
      const server = requireServer(name);
      const { install } = await import('../lsp/install.ts');
      const file = await install(server, sourceOf(server, url, sha256));
      warn(`${server.name} is installed as ${tildify(file)}. A copy of your own on PATH comes first.`);
    });
}

function requireServer(name: string): Server {
  const server = findServer(name);
  if (server) return server;
  const near = nearName(name, ['list', 'install', ...SERVERS.flatMap((each) => [each.name, each.program])]);
  const advice = near ? `Did you mean "${near}"?` : 'See "tori lsp list --all".';
  throw new ToriError(`tori knows no language server "${name}". ${advice}`, 2);
}

function sourceOf({ name, program }: Server, url?: string, sha256?: string): Source {
  if (url && sha256) return { url, sha256 };
  if (url || sha256) throw new ToriError('Give --url and --sha256 together.', 2);
  const source = CATALOG[name];
  if (source) return source;
  throw new ToriError(
    `${name} is not in the catalog. Put ${program} on your PATH, or pin a release with --url and --sha256.`,
  );
}
