// The worker thread that prunes. See daily.ts.
import { workerData } from 'node:worker_threads';
import { pruneHistory } from './prune.ts';

void pruneHistory(workerData as string);
