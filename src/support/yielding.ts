import { setImmediate as yieldToEventLoop } from 'node:timers/promises';

/** How long the loop runs before it lets timers and sockets have their turn. */
const SLICE_MS = 5;

/** Visits thousands of items without keeping the rest of the process waiting. */
export async function forEachYielding<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
  let lastYield = performance.now();
  for (const item of items) {
    visit(item);
    if (performance.now() - lastYield < SLICE_MS) continue;
    await yieldToEventLoop();
    lastYield = performance.now();
  }
}
