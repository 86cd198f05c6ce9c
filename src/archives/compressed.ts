import { readFile, stat } from 'node:fs/promises';
import { codeOf, InputError, messageOf, OutageError } from '../support/errors.js';
import type { ArchiveFile } from './entry.js';
import { checkCompressedSize } from './limits.js';

/** An archive's compressed bytes, and the kind of container that they turned out to be. */
export interface Compressed {
  file: ArchiveFile;
  container: 'tar' | 'zip';
  bytes: Buffer;
}

const EXPECTED = 'Give an npm tarball (.tgz), a wheel (.whl) or an sdist (.tar.gz or .zip).';

const USER_FAULTS: Record<string, string> = {
  ENOENT: 'does not exist. Check the path.',
  ENOTDIR: 'does not exist. Check the path.',
  ENAMETOOLONG: 'does not exist. Check the path.',
  ELOOP: 'is a loop of symbolic links. Check the path.',
  EACCES: 'may not be read. Check its permissions.',
};

export async function loadCompressed(file: ArchiveFile): Promise<Compressed> {
  const bytes = await readBounded(file);
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) return { file, container: 'tar', bytes };
  if (bytes[0] === 0x50 && bytes[1] === 0x4b) return { file, container: 'zip', bytes };
  throw new InputError(
    `${file.filename} is ${bytes.length === 0 ? 'empty' : 'not a gzip or zip archive'}. ${EXPECTED}`,
  );
}

async function readBounded(file: ArchiveFile): Promise<Buffer> {
  try {
    const stats = await stat(file.path);
    if (!stats.isFile()) throw new InputError(`${file.filename} is not a regular file. ${EXPECTED}`);
    checkCompressedSize(file, stats.size);
    return await readFile(file.path);
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    const fault = USER_FAULTS[codeOf(cause) ?? ''];
    if (fault) throw new InputError(`${file.filename} ${fault}`, { cause });
    throw new OutageError(`Could not read ${file.filename} from disk: ${messageOf(cause)}`, { cause });
  }
}
