// The worker thread that prunes. See daily.ts.
import { workerData } from 'node:worker_threads';
import { pruneHistory } from './prune.ts';

await pruneHistory(workerData as string);
