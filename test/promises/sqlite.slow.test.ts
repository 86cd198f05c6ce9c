import { test } from 'vitest';
import { expectToCarryOn } from './carrying-on.js';
import { RECORDINGS } from './recordings.js';

test.each(RECORDINGS)('a SQLite file of %s opens whole, sends what waited and repeats nothing', (recording) =>
  expectToCarryOn(recording),
);
