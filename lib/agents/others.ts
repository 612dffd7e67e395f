import type { Adapter } from './adapter.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';

export const OTHERS: Adapter[] = [codex, gemini, opencode, copilot, pi];
