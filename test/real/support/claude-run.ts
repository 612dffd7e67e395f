// Short ways to run Claude Code under tori, for tests.
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { sandbox, TORI } from '../../support/sandbox.ts';
import { openScreen } from '../../support/screen.ts';
import { CLAUDE, scriptClaude } from './claude.ts';

export const bash = (command, more = {}) => ({ tool: 'Bash', input: { command, ...more } });

/** A sandbox with a scripted model. `scripts` gets helpers for the file tools, which need the project's path. */
export async function claudeBox(scripts, { trusted = true, ...options } = {}) {
  const box = sandbox(options);
  const at = (file) => path.resolve(box.project, file);
  const tools = {
    box,
    read: (file) => ({ tool: 'Read', input: { file_path: at(file) } }),
    edit: (file, from, to) => ({ tool: 'Edit', input: { file_path: at(file), old_string: from, new_string: to } }),
    write: (file, content) => ({ tool: 'Write', input: { file_path: at(file), content } }),
  };
  const model = await scriptClaude(box, scripts(tools));
  onTestFinished(model.close);
  if (trusted) await box.tori(['trust', '--yes'], { reject: true });

  return {
    ...box,
    model,
    /** One prompt, with no terminal. Claude's own checks allow everything, so only tori stands in the way. */
    headless: (prompt, { flags = ['--auto'], args = [], agent = CLAUDE, ...more } = {}) =>
      box.tori(
        [
          'wrap',
          ...flags,
          agent,
          '-p',
          prompt,
          '--permission-mode',
          'manual',
          '--allowedTools',
          'Bash,Edit,Write,Read,Agent,mcp__echo',
          ...args,
        ],
        more,
      ),

    /** Claude's TUI, ready for a prompt. */
    async tui({ flags = [], args = [] } = {}) {
      const screen = openScreen(box, TORI, ['wrap', ...flags, CLAUDE, '--permission-mode', 'manual', ...args], {
        cols: 100,
        rows: 80,
      });
      await screen.waitFor(/shortcuts|mode on/);
      const submit = async (text) => {
        screen.type(`\x1b[200~${text}\x1b[201~`);
        await screen.waitFor((now) => now.slice(now.lastIndexOf('❯')).includes(text));
        screen.type('\r');
      };
      /** Dialogs ignore keys for a moment after they open, so the key is pressed until this one has gone. */
      const answer = async (dialog, key) => {
        await screen.waitFor(dialog);
        const gone = () => !screen.text().includes(dialog);
        await expect.poll(() => gone() || (screen.type(key), false), { interval: 1000, timeout: 30_000 }).toBe(true);
      };
      const quit = async () => {
        await submit('/exit');
        return screen.exited;
      };
      return { ...screen, submit, answer, quit };
    },
  };
}
