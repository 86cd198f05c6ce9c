// The last line of defence: code is written not to put secrets in messages, but drivers' errors are not ours.
const secrets = new Set<string>();

export function rememberSecrets(values: readonly string[]): void {
  for (const value of values) secrets.add(value);
}

export function redact(text: string): string {
  let redacted = text;
  for (const secret of secrets) redacted = redacted.replaceAll(secret, '[redacted]');
  return redacted;
}
