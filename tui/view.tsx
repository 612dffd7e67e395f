// The Ink tree. It is loaded after the first frame, and draws every later one.
import { Box, render, Text, Transform, useInput } from 'ink';
import { type ReactElement, useCallback, useSyncExternalStore } from 'react';
import type { App } from './app.ts';
import type { Terminal } from './terminal.ts';

interface Props {
  app: App;
  terminal: Terminal;
}

export function mount({ app, terminal }: Props): Promise<unknown> {
  // With `debug`, Ink hands over each whole frame at once, also where CI is set.
  const options = { stdout: terminal.canvas(), debug: true, exitOnCtrlC: false, patchConsole: false };
  return render(<View app={app} terminal={terminal} />, { ...options, isScreenReaderEnabled: false }).waitUntilExit();
}

function View({ app, terminal }: Props): ReactElement {
  const { rows, width } = useSyncExternalStore(app.subscribe, app.frame);
  useInput(useCallback((input, key) => app.press(terminal.presses(input, key)), [app, terminal]));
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
