import { expect, test } from 'vitest';
import { ADAPTERS } from '../../../lib/agents/index.ts';

test.each(ADAPTERS.filter(({ name }) => name !== 'claude'))(
  '$name: only what can start no conversation is an errand',
  ({ isErrand }) => {
    const errands = [['--version'], ['--help'], ['mcp', 'list'], ['run', '--help']];
    const conversations = [[], ['mcp is broken'], ['--model', '--help', 'go'], ['--', '--version'], ['-p', 'mcp']];
    expect([...errands, ...conversations].filter(isErrand)).toEqual(errands);
  },
);
