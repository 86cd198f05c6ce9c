import { unescape as percentDecode } from 'node:querystring';
import { InputError } from '../support/errors.js';
import { webUrl } from '../support/http/urls.js';

/** A registry's address, with the credentials that were written in it kept apart. */
export interface Endpoint {
  /** Ends in a slash. */
  base: URL;
  /** Gives the credentials for the registry's own origin only. */
  authorize(url: URL): string | undefined;
}

/** `source` names the setting for messages, which cannot quote a value that may hold a password. */
export function parseEndpoint(text: string, source: string): Endpoint {
  const base = webUrl(text.trim());
  // In `http://me:12/34@host`, the unescaped `/` makes `me` the host and puts the rest of the password in the path.
  // `?` and `#` do the like. A path may still hold a scope, as in `/npm/@acme/`.
  if (!base || /[^/]@/.test(base.pathname) || `${base.search}${base.hash}`.includes('@')) {
    throw new InputError(
      `${source} is not an http or https URL. Write it as https://HOST/PATH, and percent-encode any password in it.`,
    );
  }
  const { username, password } = new URL(text.trim());
  const credentials = username || password ? basicAuth(percentDecode(username), percentDecode(password)) : undefined;
  return {
    base: new URL(`${base.origin}${base.pathname.replace(/\/*$/, '/')}`),
    authorize: (url) => (url.origin === base.origin ? credentials : undefined),
  };
}

export function basicAuth(username: string, password: string): string {
  return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}
