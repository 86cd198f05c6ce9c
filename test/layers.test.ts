import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from './support/releases.js';

const SOURCE = join(PROJECT_ROOT, 'src');

/** The order is the one that the architecture page gives. */
const layers = [...readFileSync(join(PROJECT_ROOT, 'docs/architecture.md'), 'utf8').matchAll(/^\| `(\w+)\/` /gm)].map(
  ([, name]) => name,
);

test('the architecture page lists every folder', () => {
  expect(readdirSync(SOURCE).sort()).toEqual(layers.toSorted());
});

test('a folder imports only from those above it', () => {
  const depthOf = (path) => layers.indexOf(path.split('/')[0]);
  const upwards = readdirSync(SOURCE, { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) =>
      [...readFileSync(join(SOURCE, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)]
        .map(([, target]) => join(dirname(file), target))
        .filter((target) => depthOf(target) > depthOf(file))
        .map((target) => `${file} → ${target}`),
    );
  expect(upwards).toEqual([]);
});
