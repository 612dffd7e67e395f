import { Argument, type Command } from 'commander';
import { COMMANDS } from '../cli/commands.ts';
import { examples } from '../cli/examples.ts';
import { loadCommand } from '../cli/load.ts';
import { buildProgram } from '../cli/main.ts';
import { print } from '../cli/output.ts';

type Flags = [command: string, flags: string[]][];

const names = Object.keys(COMMANDS).join(' ');

const SCRIPTS: Record<string, (flags: Flags) => string> = {
  bash: (flags) => `_tori() {
  local words
  if [ "$COMP_CWORD" = 1 ]; then words='${names}'; else
    case $2 in -*) ;; *) return ;; esac
    case \${COMP_WORDS[1]} in
${flags.map(([name, list]) => `      ${name}) words='${list.join(' ')}' ;;`).join('\n')}
    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$2"))
}
complete -o default -F _tori tori`,
  zsh: (flags) => `#compdef tori
_tori() {
  if (( CURRENT == 2 )); then compadd ${names}; return; fi
  [[ $PREFIX == -* ]] || { _files; return; }
  case $words[2] in
${flags.map(([name, list]) => `    ${name}) compadd -- ${list.join(' ')} ;;`).join('\n')}
  esac
}
compdef _tori tori`,
  fish: (flags) =>
    [
      `complete -c tori -f -n __fish_use_subcommand -a '${names}'`,
      ...flags.flatMap(([name, list]) =>
        list.map((flag) => `complete -c tori -n '__fish_seen_subcommand_from ${name}' -l ${flag.slice(2)}`),
      ),
    ].join('\n'),
};

export function define(command: Command): void {
  examples(command, 'source <(tori completion bash)')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action(async (shell: string) => {
      const { commands } = await buildProgram(Object.keys(COMMANDS), loadCommand);
      const flags: Flags = commands.map((each) => [
        each.name(),
        ['--help', ...each.options.flatMap((o) => o.long ?? [])],
      ]);
      print(SCRIPTS[shell]?.(flags) ?? '');
    });
}
