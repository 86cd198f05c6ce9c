import { hash } from 'node:crypto';
import type { Finding } from '../../report/report.js';
import { groupBy } from '../../support/collections.js';
import { textOf } from '../manifests/manifest.js';
import type { Release } from '../release.js';
import type { Context } from './context.js';
import { type FileLine, finding, firstFew, goodNews, missingFrom } from './finding.js';

interface Row {
  digest: string;
  size: string;
  line: number;
}

interface Fault extends FileLine {
  reason: string;
  path: string;
}

export function* recordFindings({ from, to, changed }: Context): Generator<Finding> {
  if (!to.manifest.fileList) return;
  const [oldRows, newRows] = [readRecord(from), readRecord(to)];
  const rowChanged = (path: string) => {
    const [old, now] = [oldRows?.get(path), newRows?.get(path)];
    return old?.digest !== now?.digest || old?.size !== now?.size;
  };
  // An unchanged file with an unchanged row can bring nothing new, so it need not be inflated.
  const after = faultsOf(to, newRows, (path) => !oldRows || changed.has(path) || rowChanged(path));
  // A file that changed together with its row is the usual case. Its old version is checked only if the new is at fault.
  const faulty = new Set(after.map(({ path }) => path));
  const isSuspect = (path: string) =>
    faulty.has(path) || changed.has(path) !== rowChanged(path) || (changed.has(path) && !to.files.has(path));
  const before = faultsOf(from, oldRows, isSuspect);
  const keyOf = ({ reason, path }: Fault) => `${reason} ${path.replace(/^[^/]+(?=\.(?:dist-info|data)\/)/, '')}`;
  const paths = (faults: Fault[]) => firstFew(faults.map(({ path }) => path));

  for (const [reason, faults] of groupBy(missingFrom(before, after, keyOf), ({ reason }) => reason)) {
    yield finding('record-mismatch', `${reason}: ${paths(faults)}`, faults);
  }
  const mended = missingFrom(after, before, keyOf);
  if (mended.length > 0 && after.length === 0) {
    yield goodNews('record-mismatch', `The wheel no longer disagrees with its RECORD on ${paths(mended)}`, mended);
  }
}

function readRecord({ manifest: { fileList }, files, tree }: Release): Map<string, Row> | undefined {
  if (!fileList || !files.has(fileList)) return undefined;
  const rows = new Map<string, Row>();
  for (const [index, text] of textOf(tree, fileList).split(/\r?\n/).entries()) {
    // `w/a.py,sha256=47DEQpj8,120`. It is CSV, in which only the path can hold a comma or a quote.
    const fields = text.split(',');
    const [digest = '', size = ''] = fields.splice(Math.max(1, fields.length - 2));
    const path = fields.join(',').replace(/^"(.*)"$/, (_, inner: string) => inner.replaceAll('""', '"'));
    if (path !== '' && !path.endsWith('/')) rows.set(path, { digest, size, line: index + 1 });
  }
  return rows;
}

function faultsOf(
  release: Release,
  rows: Map<string, Row> | undefined,
  isAffected: (path: string) => boolean,
): Fault[] {
  const record = release.manifest.fileList;
  if (!record) return [];
  if (!rows)
    return [{ reason: 'The wheel has no list of its files', path: record, file: release.manifest.file, line: 1 }];
  const faults: Fault[] = [];
  for (const path of new Set([...release.tree.paths, ...rows.keys()])) {
    // RECORD cannot hold its own hash, nor that of its signature.
    if ([record, `${record}.jws`, `${record}.p7s`].includes(path) || !isAffected(path)) continue;
    const [row, bytes] = [rows.get(path), release.tree.read(path)];
    if (!row) faults.push({ reason: "The wheel's RECORD does not list", path, file: path, line: 1 });
    else if (!bytes) faults.push({ reason: 'RECORD lists what the wheel lacks', path, file: record, line: row.line });
    else if (!agrees(row, bytes)) {
      faults.push({ reason: "Content differs from what the wheel's RECORD states", path, file: path, line: 1 });
    }
  }
  return faults;
}

function agrees({ digest, size }: Row, bytes: Buffer): boolean {
  const [, algorithm, expected] = /^(sha256|sha384|sha512)=([\w-]+)=*$/.exec(digest) ?? [];
  if (!algorithm || (size !== '' && Number(size) !== bytes.length)) return false;
  return hash(algorithm, bytes, 'base64url') === expected;
}
