// The process that stays with a worker. It is sent its order, and reports until its starter goes away.
import { reviveAutopilot } from './autopilot/revive.ts';
import { type Order, supervise } from './supervise.ts';

process.title = 'tori worker';
process.once('message', async (order: Order) => {
  await supervise(order, (news) => new Promise((sent) => process.send?.(news, undefined, undefined, () => sent())));
  // The autopilot's own process may have been killed meanwhile.
  if (order.stallSeconds) await reviveAutopilot();
  process.exit();
});
