// What went wrong with a post over HTTP, for any channel. `server` is what reasons call the other side.
import { InputError, messageOf } from '../support/errors.js';
import type { HttpResponse } from '../support/http/client.js';
import { type Failure, neverConnected, refusal, withoutSecrets } from './failure.js';

/** The outcome of an answer that is worth another attempt. Null for a success, and for a refusal. */
export function retryForStatus(server: string, { status, meaning }: HttpResponse): Failure | null {
  if (meaning.kind === 'rate-limited') {
    const reason = `${server} is limiting the rate of messages`;
    return { result: 'retry', reason, uncertain: false, afterMs: meaning.pauseMs };
  }
  if (meaning.kind !== 'temporary') return null;
  return { result: 'retry', reason: `${server} answered HTTP ${status}`, uncertain: true, afterMs: meaning.pauseMs };
}

/** The outcome of a request that threw. */
export function failureToReach(server: string, error: unknown, secrets: (string | undefined)[]): Failure {
  // The client throws this for a faulty proxy setting, before it has sent anything.
  if (error instanceof InputError) return refusal(error.message);
  const reason = `No answer from ${server}: ${withoutSecrets(messageOf(error), secrets)}`;
  return { result: 'retry', reason, uncertain: !neverConnected(error) };
}
