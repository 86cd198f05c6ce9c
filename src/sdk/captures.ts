/** What a global pattern's first group captures, at each match. A run of equal captures counts once. */
export function capturesOf(pattern: RegExp, text: string): string[] {
  const captures: string[] = [];
  // `matchAll` would copy the pattern for each of many short texts.
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, capture = ''] = match;
    if (capture !== captures.at(-1)) captures.push(capture);
  }
  return captures;
}
