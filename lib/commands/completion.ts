import { Argument, type Command } from 'commander';
import { ADAPTERS } from '../agents/index.ts';
import { commandTree, type TreeEntry } from '../cli/command-tree.ts';
import { examples } from '../cli/examples.ts';
import { print } from '../cli/output.ts';

/** What can be typed after `path`, which is a command, or a command and an option that has set values. */
interface Place {
  path: string;
  words: string;
  flags: string;
}

// Each script walks the words typed so far down to a place. Where that has nothing to offer, it offers files.
const SCRIPTS: Record<string, (places: Place[]) => string> = {
  bash: (places) => `_tori() {
  local at=tori word words flags
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
${walk(places)}
  case $2 in -*) words=$flags ;; esac
  COMPREPLY=($(compgen -W "$words" -- "$2"))
}
complete -o default -F _tori tori`,
  zsh: (places) => `#compdef tori
_tori() {
  local at=tori word offers flags
  for word in "\${(@)words[2,CURRENT-1]}"; do
${walk(places, 'offers')}
  [[ $PREFIX == -* ]] && offers=$flags
  compadd -- \${=offers} || _files
}
if [[ $funcstack[1] == _tori ]]; then _tori "$@"; else compdef _tori tori; fi`,
  fish: (places) => `function __tori_at
  set -l at tori
  for word in (commandline -opc)[2..-1]
    if string match -q -- '* -*' $at
      set at (string replace -r -- ' -.*' '' $at)
    else if contains -- "$at $word" ${places.map(({ path }) => `'${path}'`).join(' ')}
      set at "$at $word"
    else if not string match -q -- '-*' $word; and contains -- $at ${places.flatMap(({ path, words }) => (words ? `'${path}'` : [])).join(' ')}
      return 1
    end
  end
  test "$at" = $argv[1]
end
${places.flatMap(fishLines).join('\n')}`,
};

export function define(command: Command): void {
  examples(
    command,
    'eval "$(tori completion bash)"',
    'tori completion zsh > "${fpath[1]}/_tori"',
    'tori completion fish > ~/.config/fish/completions/tori.fish',
  )
    .addArgument(new Argument('<shell>', 'the shell to print it for').choices(Object.keys(SCRIPTS)))
    .action(async (shell: string) => print(SCRIPTS[shell]?.((await commandTree()).flatMap(placesOf)) ?? ''));
}

function placesOf({ path, command, subcommands }: TreeEntry): Place[] {
  const options = command.createHelp().visibleOptions(command);
  const [first] = command.registeredArguments;
  const values =
    first?.name() === 'agent' ? ADAPTERS.flatMap(({ programs }) => programs.slice(0, 1)) : first?.argChoices;
  const words = [...subcommands.map((each) => each.name()), ...(values ?? [])].join(' ');
  return [
    { path, words, flags: options.flatMap(({ long }) => long ?? []).join(' ') },
    ...options.flatMap(({ long, argChoices }) =>
      argChoices ? { path: `${path} ${long}`, words: argChoices.join(' '), flags: '' } : [],
    ),
  ];
}

/** The part that bash and zsh share. After an agent's name, the options are no longer tori's. */
function walk(places: Place[], words: string = 'words'): string {
  const paths = (some: Place[]): string => some.map(({ path }) => `'${path}'`).join('|');
  return `    case $at in *' -'*) at=\${at% -*}; continue ;; esac
    case "$at $word" in
      ${paths(places)}) at="$at $word" ;;
      *' -'*) ;;
      *) case $at in ${paths(places.filter((place) => place.words))}) at= ;; esac ;;
    esac
  done
  case $at in
${places.map((place) => `    '${place.path}') ${words}='${place.words}' flags='${place.flags}' ;;`).join('\n')}
  esac`;
}

function fishLines({ path, words, flags }: Place): string[] {
  const start = `complete -c tori -n "__tori_at '${path}'"`;
  return [
    ...(words ? [`${start} -f -a '${words}'`] : []),
    ...(flags ? [`${start} ${flags.replace(/(^| )--/g, '$1-l ')}`] : []),
  ];
}
