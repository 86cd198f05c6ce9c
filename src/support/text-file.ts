import { readFileSync } from 'node:fs';

const UTF16_BY_BOM: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** A file's text without its byte-order mark. Windows PowerShell's `>` writes UTF-16, and marks it. */
export function readTextFile(path: string): string {
  const bytes = readFileSync(path);
  return new TextDecoder(UTF16_BY_BOM[bytes.toString('hex', 0, 2)] ?? 'utf-8').decode(bytes);
}
