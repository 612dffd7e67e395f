// What a shim on an agent's PATH runs: server-shim.js <the session's folder> <program> [args…]
import { warn } from '../cli/output.ts';
import { messageOf, ToriError } from '../errors.ts';
import { serve } from './gate.ts';
import { findServer } from './servers.ts';

const [session, program = '', ...args] = process.argv.slice(2);
try {
  const server = findServer(program);
  if (!server) throw new ToriError(`tori knows no language server "${program}".`, 127);
  process.exitCode = await serve({ server, args, forEditor: false, session });
} catch (error) {
  warn(messageOf(error));
  process.exitCode = error instanceof ToriError ? error.exitCode : 1;
}
