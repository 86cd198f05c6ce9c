// The `.patch` form of a report.
import { hasHunks, type ListedFile } from '../../render/page/contents.js';
import { patchHeader } from '../../render/patch.js';
import type { ComparisonRow } from '../../store/comparisons.js';
import { cutFiles, loadPatches } from '../../store/patches.js';
import type { Db } from '../../store/tables.js';
import { counted } from '../../support/words.js';
import { answer } from './answers.js';
import type { PageRequest } from './request.js';

const FILES_PER_QUERY = 100;

/** Refuses a patch that has lost lines, since what is left of it would apply cleanly and be wrong. */
export async function sendPatch(
  request: PageRequest,
  comparison: ComparisonRow,
  files: ListedFile[],
  diffCommand: string,
): Promise<Response> {
  const { db } = request.service;
  const command = `${diffCommand} --format patch`;
  const message = 'This command prints all of it:';
  if (comparison.has_patches === 0)
    return answer(request, 410, { title: 'This patch is no longer stored', message, command });
  const cut = await cutFiles(db, comparison.id);
  if (files.some(({ index }) => cut.has(index))) {
    return answer(request, 409, { title: 'This patch was too large to store whole', message, command });
  }
  const body = ReadableStream.from(patchPieces(db, comparison.id, files, command));
  return request.context.body(body, 200, { 'Content-Type': 'text/plain; charset=utf-8' });
}

async function* patchPieces(
  db: Db,
  comparisonId: number,
  files: ListedFile[],
  command: string,
): AsyncGenerator<Buffer> {
  const lacking = files.filter(({ change }) => change.binary || (change.status === 'changed' && !hasHunks(change)));
  if (lacking.length > 0) {
    const what = `the binary content or the new mode of ${counted(lacking.length, 'file')}`;
    yield Buffer.from(`# Incomplete: this patch lacks ${what}. For all of it, run: ${command}\n`);
  }
  for (let start = 0; start < files.length; start += FILES_PER_QUERY) {
    const batch = files.slice(start, start + FILES_PER_QUERY);
    const patches = await loadPatches(
      db,
      comparisonId,
      batch.map(({ index }) => index),
    );
    yield Buffer.concat(
      batch.flatMap(({ index, change }) => {
        const patch = patches.get(index);
        // Breaks the connection, so that the client cannot take what it has for the whole.
        if (!patch && hasHunks(change)) throw new Error('The patch was pruned while it was being sent');
        return [Buffer.from(patchHeader(change)), ...(patch ? [patch.hunks] : [])];
      }),
    );
  }
}
