import { claudeTranscripts } from './claude/transcript.ts';
import { codexTranscripts } from './codex/transcript.ts';
import type { TranscriptFormat } from './transcript.ts';

/** Apart from the adapters, so that `tori wrap` does not load them. */
export const TRANSCRIPT_FORMATS: TranscriptFormat[] = [claudeTranscripts, codexTranscripts];
