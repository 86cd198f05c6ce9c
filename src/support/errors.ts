/** Bad usage, config, archive, package or version. Trying again cannot help; the message names cause and remedy. */
export class InputError extends Error {}

/** Something outside (a registry, the disk, a database) failed for now. Trying again later can help. */
export class OutageError extends Error {
  readonly retryAfterMs: number | undefined;

  constructor(message: string, options: ErrorOptions & { retryAfterMs?: number } = {}) {
    super(message, options);
    this.retryAfterMs = options.retryAfterMs;
  }
}

/** The text of anything thrown. A failed connection to a dual-stack host is an AggregateError with no message. */
export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** The `code` that Node and most drivers put on their errors, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
