// `tori wrap` alone, as one file that can be kept compiled: a person waits for it at every start.
import { main } from '../lib/cli/main.ts';
import * as wrap from '../lib/commands/wrap.ts';

void main(process.argv.slice(2), () => wrap);
// Nothing is left to do, and taking Node apart would only delay the exit.
process.once('beforeExit', () => process.exit());
