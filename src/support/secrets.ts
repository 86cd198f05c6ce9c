// The last line of defence: code is written not to put secrets in messages, but drivers' errors are not ours.

/** A shorter value is likely to occur in harmless text too, where hiding it would garble the log. */
const SHORTEST_SECRET = 8;

/** Longest first, so that a secret which begins with another is hidden whole. */
let secrets: string[] = [];

/** Of tokens and the like, those that can be hidden wherever they occur. */
export function wholeSecrets(values: (string | undefined)[]): string[] {
  return values.filter((value): value is string => value !== undefined && value.length >= SHORTEST_SECRET);
}

/** Each URL's password as `:password@`: one such as "postgres" is hidden only where it is a password. */
export function passwordsIn(urls: (string | undefined)[]): string[] {
  const passwords = urls.map((url) => (url ? new URL(url).password : ''));
  return passwords.filter(Boolean).map((password) => `:${password}@`);
}

export function rememberSecrets(values: readonly string[]): void {
  // A log line is redacted once it is JSON, where a quote or a backslash in a secret has been escaped.
  const escaped = values.map((value) => JSON.stringify(value).slice(1, -1));
  secrets = [...new Set([...secrets, ...values, ...escaped])].sort((a, b) => b.length - a.length);
}

export function redact(text: string): string {
  let redacted = text;
  for (const secret of secrets) redacted = redacted.replaceAll(secret, '[redacted]');
  return redacted;
}
