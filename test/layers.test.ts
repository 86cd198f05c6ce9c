// Where things may live in src/. Biome's noImportCycles, in `npm run lint`, checks that no files import in a circle.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from './support/releases.js';

/** A folder imports only from those before it. */
const LAYERS = [
  'support',
  'ecosystems',
  'report',
  'archives',
  'syntax',
  'sdk',
  'compare',
  'projects',
  'registries',
  'alerts',
  'render',
  'channels',
  'config',
  'store',
  'queue',
  'subscriptions',
  'pipeline',
  'service',
  'web',
  'cli',
];

const SOURCE = join(PROJECT_ROOT, 'src');
const FILES = readdirSync(SOURCE, { recursive: true })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => ({ path, text: readFileSync(join(SOURCE, path), 'utf8') }));

const folderOf = (path) => path.split('/')[0];

test('every folder is a layer', () => {
  expect([...new Set(FILES.map(({ path }) => folderOf(path)))].sort()).toEqual(LAYERS.toSorted());
});

test('a folder imports only from those before it', () => {
  const depthOf = (path) => LAYERS.indexOf(folderOf(path));
  const upwards = FILES.flatMap(({ path, text }) =>
    // Matches from '../a.js', import '../a.js' and import('../a.js').
    [...text.matchAll(/(?:from |import |import\()'(\.[^']+)'/g)]
      .map(([, target]) => join(dirname(path), target))
      .filter((target) => depthOf(target) > depthOf(path))
      .map((target) => `${path} → ${target}`),
  );
  expect(upwards).toEqual([]);
});
