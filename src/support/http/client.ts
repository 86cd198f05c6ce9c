import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { type Dispatcher, request } from 'undici';
import { InputError, OutageError } from '../errors.js';
import { PRODUCT_VERSION } from '../product.js';
import { BlipError, displayUrl, readBody, transportError } from './body.js';
import { createDispatcher, type NetworkSettings } from './network-settings.js';

/** The server refused the credentials, or wants some. The same request can succeed once they are corrected. */
export class AccessDeniedError extends InputError {}

export interface HttpRequest {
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
export interface Reply {
  /** Where the redirects ended. */
  url: URL;
  status: number;
  header(name: string): string | undefined;
  body: AsyncIterable<Buffer>;
}

export interface HttpClient {
  /** Null where the server has no such thing. `read` runs again after a blip, so it must start afresh each time. */
  get<T>(request: HttpRequest, read: (reply: Reply) => Promise<T>): Promise<T | null>;
}

const REQUESTS_PER_ORIGIN = 16;
const MAX_REDIRECTS = 10;
const MAX_DOCUMENT_BYTES = 256 * 2 ** 20;
/** Ends a reply that trickles for ever, which the timeout on silence would not. */
const DEADLINE_MS = 15 * 60_000;
const BLIP_WAITS_MS = [200, 600];
/** Rate limiters send `Retry-After: 0` too, and a wrong date must not blind the watcher for days. */
const HOLD_MS = { least: 1000, waitedOut: 2000, most: 3_600_000 };
const REDIRECTS = [301, 302, 303, 307, 308];

/** `credentialsRemedy` tells a user whom a server turned away where credentials go. */
export function createHttpClient(route: NetworkSettings, credentialsRemedy: string): HttpClient {
  const queues = new Map<string, PQueue>();
  const heldUntil = new Map<string, number>();
  let dispatcher: Dispatcher | undefined;

  async function get<T>(wanted: HttpRequest, read: (reply: Reply) => Promise<T>): Promise<T | null> {
    const queue = queues.get(wanted.url.origin) ?? new PQueue({ concurrency: REQUESTS_PER_ORIGIN });
    queues.set(wanted.url.origin, queue);
    for (let attempt = 0; ; attempt++) {
      try {
        return await queue.add(async () => {
          const reply = await follow(wanted);
          return reply && read(reply);
        });
      } catch (error) {
        const wait = BLIP_WAITS_MS[attempt];
        if (!(error instanceof BlipError) || wait === undefined) throw error;
        await sleep(wait);
      }
    }
  }

  async function follow(wanted: HttpRequest): Promise<Reply | null> {
    let { url } = wanted;
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      await waitOutHold(url);
      const { statusCode: status, headers, body } = await send(url, wanted);
      const header = (name: string) => [headers[name]].flat()[0];
      if (status === 200) {
        // The reader meets any failure when it iterates; until then, one must not crash the process.
        body.on('error', () => {});
        const gzipped = !wanted.raw && header('content-encoding') === 'gzip';
        return { url, status, header, body: readBody(url, body, gzipped, wanted.raw ? Infinity : MAX_DOCUMENT_BYTES) };
      }
      await body.dump().catch(() => {});
      if (status === 304 && wanted.etag) return { url, status, header, body };
      if ((wanted.absent ?? [404, 410]).includes(status)) return null;
      if (!REDIRECTS.includes(status)) throw refusal(url, status, header('retry-after'), wanted);
      const next = webUrl(header('location'), url);
      if (!next) throw new OutageError(`${displayUrl(url)} redirects to something that is not a web address.`);
      url = next;
    }
    throw new OutageError(`${displayUrl(wanted.url)} redirects more than ${MAX_REDIRECTS} times.`);
  }

  async function send(url: URL, { accept, raw, etag, authorize, signal }: HttpRequest) {
    dispatcher ??= createDispatcher(route);
    const headers = {
      accept,
      'accept-encoding': raw ? 'identity' : 'gzip',
      'user-agent': `provider-watch/${PRODUCT_VERSION} node/${process.versions.node}`,
      'if-none-match': etag,
      authorization: authorize(url),
    };
    try {
      return await request(url, { dispatcher, headers, signal: signal ?? AbortSignal.timeout(DEADLINE_MS) });
    } catch (error) {
      throw transportError(url, error);
    }
  }

  async function waitOutHold({ origin }: URL): Promise<void> {
    const remaining = (heldUntil.get(origin) ?? 0) - Date.now();
    if (remaining > HOLD_MS.waitedOut)
      throw new OutageError(askedToWait(origin, remaining), { retryAfterMs: remaining });
    if (remaining > 0) await sleep(remaining);
  }

  function refusal(url: URL, status: number, retryAfter: string | undefined, { authorize }: HttpRequest): Error {
    const answered = `${displayUrl(url)} answered ${status}`;
    if (status === 401 || status === 403) {
      const cause = authorize(url) ? 'it refused the credentials' : 'it wants credentials';
      return new AccessDeniedError(`${answered}: ${cause}. ${credentialsRemedy}`);
    }
    if (status === 429 || status === 420 || (status >= 500 && retryAfter)) {
      const retryAfterMs = holdFor(retryAfter);
      heldUntil.set(url.origin, Math.max(heldUntil.get(url.origin) ?? 0, Date.now() + retryAfterMs));
      const Failure = retryAfterMs > HOLD_MS.waitedOut ? OutageError : BlipError;
      return new Failure(askedToWait(`${answered} and`, retryAfterMs), { retryAfterMs });
    }
    return status === 408 || status >= 500 ? new BlipError(`${answered}.`) : new OutageError(`${answered}.`);
  }

  return { get };
}

function askedToWait(who: string, ms: number): string {
  return `${who} asked for a pause of ${Math.ceil(ms / 1000)} s.`;
}

/** `Retry-After` is a number of seconds or a date. */
function holdFor(retryAfter = '0'): number {
  const ms = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return Math.min(Math.max(ms || 0, HOLD_MS.least), HOLD_MS.most);
}

/** An HTTP or HTTPS link, resolved and without credentials; null for anything else. */
export function webUrl(link: string | undefined, base?: URL): URL | null {
  const url = link ? URL.parse(link, base?.href) : null;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return null;
  if (url.username || url.password) Object.assign(url, { username: '', password: '' });
  return url;
}
