import { oneLine } from '../render/untrusted.js';
import { codeOf, InputError, OutageError } from '../support/errors.js';
import type { Outcome } from './channel.js';

export type Failure = Exclude<Outcome, { result: 'sent' }>;

export function refused(reason: string): Failure {
  return { result: 'refused', reason };
}

/** What `verify` throws. */
export function errorOf({ result, reason }: Failure): Error {
  return result === 'refused' ? new InputError(reason) : new OutageError(reason);
}

/** Words of a server or a library, fit for a reason: either may repeat a secret that it was given. */
export function quoted(text: string, secrets: (string | undefined)[]): string {
  // Word by word, since a secret pasted with a line break may come back trimmed or folded.
  const words = secrets.flatMap((secret) => secret?.match(/\S+/g) ?? []);
  const hidden = words.reduce((rest, word) => rest.replaceAll(word, '[hidden]'), text);
  return oneLine(hidden, 200);
}

/** Whether a network error came before there was a connection, so that nothing can have been sent. */
export function neverConnected(error: unknown): boolean {
  if (error instanceof AggregateError) return error.errors.every(neverConnected);
  const syscall = error instanceof Error && 'syscall' in error ? error.syscall : undefined;
  return syscall === 'connect' || syscall === 'getaddrinfo' || codeOf(error) === 'UND_ERR_CONNECT_TIMEOUT';
}
