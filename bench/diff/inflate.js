// The floor: inflates the archives that it is given, and discards what comes out. Plain JavaScript starts fastest.
import { readFileSync } from 'node:fs';
import { finished } from 'node:stream/promises';
import { createGunzip, inflateRawSync } from 'node:zlib';

async function inflateZip(bytes) {
  const zip = await (await import('yauzl')).default.fromBufferPromise(bytes);
  for await (const entry of zip.eachEntry()) {
    const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const options = { chunkSize: entry.uncompressedSize + 64 };
    if (entry.isCompressed()) inflateRawSync(bytes.subarray(start, start + entry.compressedSize), options);
  }
}

const inflateTar = (bytes) =>
  finished(
    createGunzip({ chunkSize: 512 * 1024 })
      .end(bytes)
      .resume(),
  );

await Promise.all(
  process.argv.slice(2).map((path) => (path.endsWith('.whl') ? inflateZip : inflateTar)(readFileSync(path))),
);
