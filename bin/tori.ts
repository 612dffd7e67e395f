#!/usr/bin/env node
// The entry point. It is built as CommonJS, which spares `tori wrap` the start of Node's module loader.
import { runCompiled } from '../lib/cli/compiled.ts';

if (process.argv[2] === 'wrap') runCompiled('wrap');
else void import('./cli.ts');
