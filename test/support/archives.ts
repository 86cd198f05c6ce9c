// Builds archives in memory. `files` maps archive paths (top folder included) to a string, a Buffer or
// `{ content, mode, type, linkname }`. A list of `[path, file]` pairs can repeat a path.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crc32, deflateRawSync, gzipSync } from 'node:zlib';
import { scratchFolder } from './scratch.js';

function entriesOf(files) {
  return (Array.isArray(files) ? files : Object.entries(files)).map(([path, file]) => {
    const details = typeof file === 'string' || Buffer.isBuffer(file) ? { content: file } : file;
    return { path, mode: 0o644, ...details, content: Buffer.from(details.content ?? '') };
  });
}

const TAR_TYPES = { file: '0', link: '1', symlink: '2', directory: '5', fifo: '6', pax: 'x' };

function tarRecord({ path, content, mode = 0o644, type = 'file', linkname = '', size = content.length }) {
  const header = Buffer.alloc(512);
  header.write(path, 0, 100);
  header.write(mode.toString(8).padStart(7, '0'), 100);
  header.write(size.toString(8).padStart(11, '0'), 124);
  header.write(`        ${TAR_TYPES[type]}${linkname}`, 148);
  header.write('ustar\u000000', 257);
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  header.write(`${checksum.toString(8).padStart(6, '0')}\0`, 148);
  return [header, content, Buffer.alloc(-content.length & 511)];
}

function longNameRecord(path) {
  const field = ` path=${path}\n`;
  const bare = Buffer.byteLength(field);
  const length = bare + String(bare + String(bare).length).length;
  return tarRecord({ path: 'PaxHeader', type: 'pax', content: Buffer.from(length + field) });
}

/** A gzipped tar. A file's `size` overrides what its header claims. */
export function tarball(files) {
  const records = entriesOf(files).flatMap((entry) => [
    ...(Buffer.byteLength(entry.path) > 100 ? longNameRecord(entry.path) : []),
    ...tarRecord(entry),
  ]);
  return gzipSync(Buffer.concat([...records, Buffer.alloc(1024)]), { level: 1 });
}

/** Little-endian fields, each given as `[bytes, value]`. */
function fields(...pairs) {
  return Buffer.concat(
    pairs.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

/** A zip. A file's `size`, `crc`, `method` and `flags` override what its headers claim; `level` is zlib's. */
export function zip(files) {
  const [body, directory] = [[], []];
  let offset = 0;
  for (const { path, content, mode, level, ...claims } of entriesOf(files)) {
    const { size = content.length, crc = crc32(content), method = 8, flags = 0x800 } = claims;
    const [name, data] = [Buffer.from(path), method === 0 ? content : deflateRawSync(content, { level })];
    const format = fields([2, 20], [2, flags], [2, method], [2, 0], [2, 33]);
    const sizes = fields([4, crc], [4, data.length], [4, size], [2, name.length], [2, 0]);
    const place = fields([6, 0], [2, 0], [2, 0o100000 | mode], [4, offset]);
    body.push(fields([4, 0x04034b50]), format, sizes, name, data);
    directory.push(Buffer.concat([fields([4, 0x02014b50], [2, 0x314]), format, sizes, place, name]));
    offset += 30 + name.length + data.length;
  }
  const [count, listing] = [directory.length, Buffer.concat(directory)];
  const end = fields([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, listing.length], [4, offset], [2, 0]);
  return Buffer.concat([...body, listing, end]);
}

/** `files` with a wheel's RECORD, in `distInfo`, rewritten to agree with them. */
export function withRecord(
  files,
  distInfo = Object.keys(files)
    .find((path) => path.endsWith('/METADATA'))
    ?.slice(0, -9),
) {
  const record = `${distInfo}/RECORD`;
  const rows = entriesOf(files)
    .filter(({ path }) => path !== record)
    .map(
      ({ path, content }) =>
        `${path},sha256=${createHash('sha256').update(content).digest('base64url')},${content.length}`,
    );
  return { ...files, [record]: [...rows, `${record},,`, ''].join('\n') };
}

const isZip = (archivePath) => readFileSync(archivePath).subarray(0, 2).toString() === 'PK';

/** Unpacks a trusted archive with the system's own tools. */
export function unpack(archivePath, folder) {
  const [command, ...args] = isZip(archivePath)
    ? ['python3', '-m', 'zipfile', '-e', archivePath, folder]
    : ['tar', '-xzf', archivePath, '-C', folder];
  const { status, stderr } = spawnSync(command, args, { encoding: 'utf8' });
  if (status !== 0) throw new Error(`Could not unpack ${archivePath}: ${stderr}`);
}

/**
 * A published archive with changes, in its own format. `edit` gets its files (path → Buffer), and changes them in place
 * or returns others. A wheel's RECORD is left as it was; return `withRecord(files)` to bring it up to date.
 */
export function repack(archivePath, edit) {
  const folder = mkdtempSync(join(tmpdir(), 'provider-watch-'));
  try {
    unpack(archivePath, folder);
    const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
    const files = Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(folder, path))]));
    const edited = edit(files);
    const replaced = typeof edited === 'object' && !Buffer.isBuffer(edited);
    return (isZip(archivePath) ? zip : tarball)(replaced ? edited : files);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Writes an archive to a scratch folder, as `compareArchives` takes it. Its name on disk says nothing. */
export function archiveFile(bytes, filename = 'archive') {
  return { path: join(scratchFolder({ blob: bytes }), 'blob'), filename };
}
