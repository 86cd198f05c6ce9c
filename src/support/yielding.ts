import { setImmediate as nextTurn } from 'node:timers/promises';

const TURN_MS = 5;

/** Visits thousands of items without keeping the rest of the process waiting. */
export async function forEachYielding<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
  let turnBegan = performance.now();
  for (const item of items) {
    visit(item);
    if (performance.now() - turnBegan < TURN_MS) continue;
    await nextTurn();
    turnBegan = performance.now();
  }
}
