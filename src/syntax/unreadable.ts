/** The message completes "could not be read: …". */
export class UnreadableSource extends Error {}

/** Nesting deep enough to exhaust the stack is a RangeError. */
export function isUnreadable(error: unknown): error is Error {
  return error instanceof UnreadableSource || error instanceof RangeError;
}

export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isUnreadable(error)) return undefined;
    throw error;
  }
}
