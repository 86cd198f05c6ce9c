import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { codeOf, InputError, messageOf, OutageError } from '../errors.js';
import { MEBIBYTE } from '../units.js';
import { displayUrl } from './urls.js';

/** A failure that often passes within a second, and so is worth another try at once. */
export class BriefOutageError extends OutageError {}

/** Error codes such as `UND_ERR_HEADERS_TIMEOUT`. */
const TIMEOUTS = /TIMEOUT|ETIMEDOUT/;
/** Error codes such as `SELF_SIGNED_CERT_IN_CHAIN`. */
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/;

/** Whatever a connection throws, as an error that says what happened. */
export function transportError(url: URL, error: unknown): Error {
  if (error instanceof InputError || error instanceof OutageError) return error;
  const code = codeOf(error) ?? '';
  const failed = `Could not read ${displayUrl(url)}`;
  if (TIMEOUTS.test(code) || (error instanceof Error && error.name === 'TimeoutError')) {
    return new OutageError(`${failed}: the server took too long.`);
  }
  // OpenSSL's messages run over several lines.
  const reason = messageOf(error).split('\n')[0];
  if (UNTRUSTED.test(code)) {
    return new OutageError(`${failed}: ${reason}. If a private CA signed it, name its file in NODE_EXTRA_CA_CERTS.`);
  }
  return new BriefOutageError(`${failed}: ${reason}.`);
}

/** The chunks of a reply. `maxBytes` counts them after inflation. */
export async function* readBody(url: URL, raw: Readable, gzipped: boolean, maxBytes: number): AsyncIterable<Buffer> {
  // A failure on either side destroys the inflater, and so reaches the loop below.
  const source: AsyncIterable<Buffer> = gzipped ? pipeline(raw, createGunzip({ chunkSize: 65_536 }), () => {}) : raw;
  let size = 0;
  try {
    for await (const chunk of source) {
      size += chunk.length;
      if (size > maxBytes) {
        throw new OutageError(`${displayUrl(url)} sent more than the limit of ${maxBytes / MEBIBYTE} MiB.`);
      }
      yield chunk;
    }
  } catch (error) {
    throw transportError(url, error);
  }
}
