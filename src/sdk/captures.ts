/** The distinct texts that a global pattern's first group captures. */
export function capturesOf(pattern: RegExp, text: string): string[] {
  const captures = new Set<string>();
  // `matchAll` would copy the pattern for each of many short texts.
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) captures.add(match[1] ?? '');
  return [...captures];
}
