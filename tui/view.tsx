// The Ink tree. It is loaded after the first frame, reads the keyboard and draws the later ones.
import { Box, render, Text, Transform, useInput } from 'ink';
import { type ReactElement, useCallback, useLayoutEffect, useSyncExternalStore } from 'react';
import type { App } from './app.ts';
import type { Terminal } from './terminal.ts';

interface Props {
  app: App;
  terminal: Terminal;
}

/** Ink's time for a frame grows with its cells. Past this many a key would lag, so the rows go out as the first did. */
const MOST_CELLS = 3000;

export function mount({ app, terminal }: Props): Promise<unknown> {
  // With `debug`, Ink hands over each whole frame at once, also where CI is set.
  const options = { stdout: terminal.canvas(), debug: true, exitOnCtrlC: false, patchConsole: false };
  return render(<View app={app} terminal={terminal} />, { ...options, isScreenReaderEnabled: false }).waitUntilExit();
}

function View({ app, terminal }: Props): ReactElement | null {
  const { rows, width } = useSyncExternalStore(app.subscribe, app.frame);
  useInput(useCallback((input, key) => app.press(terminal.presses(input, key)), [app, terminal]));
  const large = rows.length * width > MOST_CELLS;
  useLayoutEffect(() => (large ? terminal.paint(rows) : undefined), [large, rows, terminal]);
  if (large) return null;
  return (
    <Box flexDirection="column" width={width}>
      {rows.map((row, index) => (
        // A row has been fitted already. As a transform's result, Ink does not measure it twice more for each frame.
        <Transform key={index} transform={() => row}>
          <Text> </Text>
        </Transform>
      ))}
    </Box>
  );
}
