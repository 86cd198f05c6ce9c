// Reading from a server, which unlike posting is safe to repeat: redirects, quick retries and the pauses that it asks for.
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { remember } from '../collections.js';
import { InputError, OutageError } from '../errors.js';
import { MEBIBYTE, MINUTE, SECOND } from '../units.js';
import { BriefOutageError, readBody, transportError } from './body.js';
import { createHttpClient, type HttpResponse } from './client.js';
import type { NetworkSettings } from './network-settings.js';
import { displayUrl, webUrl } from './urls.js';

/** The server refused the credentials, or wants some. The same request can succeed once they are corrected. */
export class AccessDeniedError extends InputError {}

export interface FetchRequest {
  url: URL;
  /** The `Authorization` header for a URL. Asked again at every redirect, so that none is carried to another origin. */
  authorize(url: URL): string | undefined;
  accept: string;
  etag?: string | undefined;
  /** Wants the bytes as stored: some servers label a `.tar.gz` as gzip-encoded, and inflating it breaks its hash. */
  raw?: boolean;
  /** The statuses that mean "there is no such thing"; 404 and 410 by default. */
  absent?: number[];
  signal?: AbortSignal | undefined;
}

/** A 200, or the 304 of a conditional request. */
export interface Fetched {
  /** Where the redirects ended. */
  url: URL;
  status: number;
  header(name: string): string | undefined;
  body: AsyncIterable<Buffer>;
}

export interface Fetcher {
  /** Null where the server has no such thing. `read` runs again on a retry, so it must start afresh each time. */
  get<T>(request: FetchRequest, read: (reply: Fetched) => Promise<T>): Promise<T | null>;
}

const REQUESTS_PER_ORIGIN = 16;
const MAX_REDIRECTS = 10;
const MAX_DOCUMENT_BYTES = 256 * MEBIBYTE;
/** Ends a reply that trickles for ever, which the timeout on silence would not. */
const DEADLINE = 15 * MINUTE;
const RETRY_WAITS_MS = [200, 600];
/** A pause up to this long is waited out. A longer one is an outage, for the caller to come back after. */
const SHORT_PAUSE = 2 * SECOND;

/** `credentialsRemedy` ends the error for a 401 or 403, and says where credentials go. */
export function createFetcher(network: NetworkSettings, credentialsRemedy: string): Fetcher {
  const http = createHttpClient(network);
  const queues = new Map<string, PQueue>();
  /** By origin, in epoch milliseconds. */
  const pausedUntil = new Map<string, number>();

  async function get<T>(request: FetchRequest, read: (reply: Fetched) => Promise<T>): Promise<T | null> {
    const queue = remember(queues, request.url.origin, () => new PQueue({ concurrency: REQUESTS_PER_ORIGIN }));
    for (let attempt = 0; ; attempt++) {
      try {
        return await queue.add(async () => {
          const reply = await followRedirects(request);
          return reply && read(reply);
        });
      } catch (error) {
        const wait = RETRY_WAITS_MS[attempt];
        if (!(error instanceof BriefOutageError) || wait === undefined) throw error;
        await sleep(wait);
      }
    }
  }

  async function followRedirects(request: FetchRequest): Promise<Fetched | null> {
    const { raw, etag, absent = [404, 410] } = request;
    let { url } = request;
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      await waitOutPause(url);
      const response = await send(url, request);
      const { status, meaning, header, body } = response;
      if (status === 200) {
        const gzipped = !raw && header('content-encoding') === 'gzip';
        return { url, status, header, body: readBody(url, body, gzipped, raw ? Infinity : MAX_DOCUMENT_BYTES) };
      }
      await body.dump().catch(() => {});
      if (status === 304 && etag) return { url, status, header, body };
      if (absent.includes(status)) return null;
      if (meaning.kind !== 'redirect') throw errorFor(url, response, request);
      const next = webUrl(header('location'), url);
      if (!next) throw new OutageError(`${displayUrl(url)} redirects to something that is not a web address.`);
      url = next;
    }
    throw new OutageError(`${displayUrl(request.url)} redirects more than ${MAX_REDIRECTS} times.`);
  }

  async function send(url: URL, { accept, raw, etag, authorize, signal }: FetchRequest): Promise<HttpResponse> {
    const headers = {
      accept,
      'accept-encoding': raw ? 'identity' : 'gzip',
      'if-none-match': etag,
      authorization: authorize(url),
    };
    try {
      return await http(url, { method: 'GET', headers, signal: signal ?? AbortSignal.timeout(DEADLINE) });
    } catch (error) {
      throw transportError(url, error);
    }
  }

  async function waitOutPause({ origin }: URL): Promise<void> {
    const remaining = (pausedUntil.get(origin) ?? 0) - Date.now();
    if (remaining > SHORT_PAUSE) throw new OutageError(askedToPause(origin, remaining), { retryAfterMs: remaining });
    if (remaining > 0) await sleep(remaining);
  }

  function errorFor(url: URL, { status, meaning }: HttpResponse, { authorize }: FetchRequest): Error {
    const answered = `${displayUrl(url)} answered ${status}`;
    if (meaning.kind === 'denied') {
      const cause = authorize(url) ? 'it refused the credentials' : 'it wants credentials';
      return new AccessDeniedError(`${answered}: ${cause}. ${credentialsRemedy}`);
    }
    // Nothing in a GET is the user's to correct, so even a rejection counts as an outage. It is not retried at once.
    if (meaning.kind !== 'temporary' && meaning.kind !== 'rate-limited') return new OutageError(`${answered}.`);
    const { pauseMs } = meaning;
    if (pauseMs === undefined) return new BriefOutageError(`${answered}.`);
    pausedUntil.set(url.origin, Math.max(pausedUntil.get(url.origin) ?? 0, Date.now() + pauseMs));
    const Outage = pauseMs > SHORT_PAUSE ? OutageError : BriefOutageError;
    return new Outage(askedToPause(`${answered} and`, pauseMs), { retryAfterMs: pauseMs });
  }

  return { get };
}

function askedToPause(who: string, ms: number): string {
  return `${who} asked for a pause of ${Math.ceil(ms / SECOND)} s.`;
}
