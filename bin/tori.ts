#!/usr/bin/env node
// The entry point. It is built as CommonJS, which spares `tori wrap` the start of Node's module loader.
import { isatty } from 'node:tty';
import { runCompiled } from '../lib/cli/compiled.ts';

if (process.argv[2] === 'wrap') runCompiled('wrap');
else if (process.argv.slice(2).join() === 'mcp' && !isatty(0)) runCompiled('mcp');
else void import('./cli.ts');
