/** An HTTP or HTTPS link, resolved and without credentials; null for anything else. */
export function webUrl(link: string | undefined, base?: URL): URL | null {
  const url = link ? URL.parse(link, base?.href) : null;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return null;
  if (url.username || url.password) Object.assign(url, { username: '', password: '' });
  return url;
}

/** A URL as messages show it: without its query, which can hold a signature. */
export function displayUrl(url: URL): string {
  return `${url.origin}${url.pathname}`;
}
