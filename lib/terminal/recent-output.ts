// The last of the agent's output. What is rarely needed is worked out from it on demand, and costs the relay nothing.

const KEPT_BYTES = 64 * 1024;
const PEN_CHANGE = /\x1b(?:\[[\d:;]*m|[78c]|\[[su]|\[\?1049[hl])/g;
const RESET = /^\x1b(?:\[0*m|c)$/;
const SAVE = /^\x1b(?:7|\[s|\[\?1049h)$/;

export class RecentOutput {
  private older = '';
  private newer = '';

  push(bytes: string): void {
    if (this.newer.length > KEPT_BYTES) [this.older, this.newer] = [this.newer, ''];
    this.newer += bytes;
  }

  /** The sequences that take text attributes from their defaults to what they are now. */
  pen(): string[] {
    let pen: string[] = [];
    let saved: string[] = [];
    for (const sequence of this.changes()) {
      if (RESET.test(sequence)) pen = [];
      else if (SAVE.test(sequence)) saved = [...pen];
      else if (!sequence.endsWith('m')) pen = [...saved];
      else {
        // A repeat overrides its earlier self, which keeps the list short.
        pen = sequence.startsWith('\x1b[0;') ? [] : pen.filter((earlier) => earlier !== sequence).slice(-255);
        pen.push(sequence);
      }
    }
    return pen;
  }

  /** Whether the agent is likely to go back to a saved cursor: it has yet to, or it does so repeatedly. */
  needsSavedCursor(): boolean {
    const [last, before] = this.changes()
      .filter((sequence) => /[78su]$/.test(sequence))
      .map((sequence) => SAVE.test(sequence))
      .reverse();
    return last === true || before === false;
  }

  /** The bytes of a UTF-8 character whose end has yet to come. */
  unfinishedCharacter(): string {
    return (
      /(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})$/.exec(
        (this.older + this.newer).slice(-3),
      )?.[0] ?? ''
    );
  }

  private changes(): string[] {
    return (this.older + this.newer).match(PEN_CHANGE) ?? [];
  }
}
