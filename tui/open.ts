import type { SessionInfo } from '../lib/journal/list.ts';
import { FollowedSession } from '../lib/review/follow.ts';
import { pendingLooks } from '../lib/review/looked.ts';
import { painter, plain } from '../lib/terminal/colour.ts';
import { App, type Screen } from './app.ts';
import { showHelp } from './screens/help.ts';
import { ReviewScreen } from './screens/review.ts';
import { SessionsScreen } from './screens/sessions.ts';
import { showSwitches } from './screens/switches.ts';
import { Terminal } from './terminal.ts';

export type Start =
  { screen: 'sessions'; notice?: string } | { screen: 'review'; session: SessionInfo } | { screen: 'inbox' };

const REFRESH_MS = 400;

/** Takes over the terminal until the person quits, which ends the process. */
export async function openTui(start: Start): Promise<void> {
  const quit = (code: number) => () => void pendingLooks().finally(() => process.exit(code));
  const app: App = new App({
    size: () => terminal.size,
    colour: painter(process.stdout) !== plain,
    common: {
      sessions: () => app.show(SessionsScreen),
      projects: async () => app.show((await import('./screens/projects.ts')).ProjectsScreen),
      inbox: async () => app.show(await inboxScreen()),
      switches: () => showSwitches(app),
      help: () => showHelp(app),
      quit: quit(0),
    },
    always: { interrupt: quit(130), suspend: () => terminal.suspend(), redraw: () => terminal.repaint() },
  });
  // A session that cannot be read is reported before the screen changes.
  app.push(
    start.screen === 'review'
      ? new ReviewScreen(app, new FollowedSession(start.session, true))
      : new (start.screen === 'inbox' ? await inboxScreen() : SessionsScreen)(app),
  );
  if (start.screen === 'sessions' && start.notice) app.say(start.notice, 'warn');

  const terminal: Terminal = new Terminal(() => {
    app.changed();
    terminal.paint(app.frame().rows);
  });
  try {
    // Loading Ink takes longer than all that came before, so the first frame does not wait for it.
    terminal.paint(app.frame().rows);
    if (start.screen === 'review') app.refresh();
    terminal.paint(app.frame().rows);
    const { mount } = await import('./view.tsx');
    const timer = setInterval(() => app.tick(), REFRESH_MS);
    await mount({ app, terminal }).finally(() => clearInterval(timer));
  } finally {
    terminal.leave();
  }
}

async function inboxScreen(): Promise<new (app: App) => Screen> {
  return (await import('./screens/inbox.ts')).InboxScreen;
}
