// `tori mcp` alone, as one file that can be kept compiled: a headless agent waits for it before its first request.
import { serveMcp } from '../lib/mcp/server.ts';

serveMcp();
