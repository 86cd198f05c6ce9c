import type { Span } from './modules.js';

/**
 * Of the pieces that a text is cut into, those that hold or touch one of the spans. `boundary` is a global pattern that
 * starts with a line feed, and a piece starts where it ends.
 */
export function* piecesAround(text: string, spans: readonly Span[], boundary: RegExp): Generator<Span> {
  const boundaryHere = new RegExp(boundary.source, 'y');
  let end = 0;
  for (const span of spans) {
    const lineStart = span.start > end ? text.lastIndexOf('\n', span.start) : 0;
    for (let at = lineStart; at > end; at = text.lastIndexOf('\n', at - 1)) {
      boundaryHere.lastIndex = at;
      if (boundaryHere.test(text) && boundaryHere.lastIndex < span.start) end = boundaryHere.lastIndex;
    }
    while (end <= span.end && end < text.length) {
      const start = end;
      boundary.lastIndex = start;
      end = boundary.test(text) ? boundary.lastIndex : text.length;
      yield { start, end };
    }
  }
}
