/**
 * A table's way to name invocations, such as `docker|podman volume rm|prune !--dry-run`.
 * The first word lists programs. The plain words that follow must be its operands, in order, and `...` skips any.
 * A word that starts with `-` must be among its options, and one that starts with `!` must not be there at all.
 * One that starts with `^` is any operand but these. `$` says that no operand is left.
 * `|` separates choices, and `*` stands for any characters.
 */
export class PatternTable<Entry> {
  private readonly byProgram = new Map<string, { words: string[]; entry: Entry }[]>();

  /** `loose` lets any word after an option be that option's value, which suits what must not be missed. */
  constructor(
    rows: (readonly [pattern: string, entry: Entry])[],
    private readonly loose: boolean,
  ) {
    for (const [pattern, entry] of rows) {
      const words = pattern.split(' ');
      const row = { words: words.slice(1), entry };
      for (const program of words[0]?.split('|') ?? []) {
        const known = this.byProgram.get(program);
        if (known) known.push(row);
        else this.byProgram.set(program, [row]);
      }
    }
  }

  has(program: string): boolean {
    return this.byProgram.has(program);
  }

  match(program: string, args: string[]): Entry[] {
    const rows = this.byProgram.get(program);
    if (!rows) return [];
    const operands = args
      .map((text, index) => ({ text, mayBeValue: /^-[^=]+$/.test(args[index - 1] ?? '') }))
      .filter(({ text }) => !text.startsWith('-'));
    return rows.filter(({ words }) => this.matches(words, args, operands)).map(({ entry }) => entry);
  }

  private matches(words: string[], args: string[], operands: { text: string; mayBeValue: boolean }[]): boolean {
    // In `docker compose -f ps up`, `ps` is a file.
    const isSure = (at: number): boolean => this.loose || at === 0 || !operands[at]?.mayBeValue;
    // Every operand at which the next word of the pattern could stand.
    let positions = [0];
    for (const word of words) {
      if (word.startsWith('!') || word.startsWith('-')) {
        const wanted = word.startsWith('-');
        const choices = wanted ? word : word.slice(1);
        if (args.some((arg) => isOption(choices, arg, wanted === this.loose)) !== wanted) return false;
        continue;
      }
      const open: number[] = [];
      for (let at of positions) {
        if (at <= (open.at(-1) ?? -1)) continue;
        open.push(at);
        while (at < operands.length && (word === '...' || (this.loose && operands[at]?.mayBeValue))) open.push(++at);
      }
      if (word === '...') positions = open;
      else if (word === '$') positions = open.filter((at) => at === operands.length);
      else positions = open.filter((at) => isSure(at) && isOperand(word, operands[at]?.text)).map((at) => at + 1);
      if (positions.length === 0) return false;
    }
    return true;
  }
}

function isOperand(word: string, text: string | undefined): boolean {
  return word.startsWith('^') ? text !== undefined && !isChoice(word.slice(1), text) : isChoice(word, text);
}

/** With `generous`, an abbreviation or a letter in a cluster counts: the safe reading when a match adds caution. */
function isOption(choices: string, arg: string, generous: boolean): boolean {
  const [name = '', value] = arg.split('=', 2);
  if (isChoice(choices, arg) || (isChoice(choices, name) && !/^(false|none|0)$/.test(value ?? ''))) return true;
  if (!generous) return false;
  const isCluster = /^-[a-zA-Z0-9]/.test(arg);
  const letters = /^-\w*/.exec(arg)?.[0] ?? '';
  return choices.split('|').some((choice) => {
    if (/^-\w$/.test(choice)) return isCluster && letters.includes(choice.charAt(1));
    return choice.startsWith('--') && name.length > 2 && choice.startsWith(name);
  });
}

const expressions = new Map<string, RegExp>();

function isChoice(choices: string, text: string | undefined): boolean {
  if (text === undefined || text.length >= 500) return false;
  // Compiling an expression costs more than all the rest of a match.
  if (!choices.includes('*')) return !text.includes('|') && `|${choices}|`.includes(`|${text}|`);
  let expression = expressions.get(choices);
  if (!expression) {
    expression = new RegExp(`^(?:${choices.replace(/[.+?^$()[\]{}\\]/g, '\\$&').replaceAll('*', '.*')})$`, 's');
    expressions.set(choices, expression);
  }
  return expression.test(text);
}
