import { runAutopilot } from './run.ts';

process.title = 'tori autopilot';
await runAutopilot();
process.exit();
