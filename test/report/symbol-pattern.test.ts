import { expect, test } from 'vitest';
import { symbolOf } from '../../src/report/summary.js';
import { isSiteIgnored } from '../../src/report/symbol-pattern.js';
import { site } from '../render/samples.js';

const lid = site({ owner: 'Lid', ownerKind: 'type', property: 'size', paths: ['Box.lid.size', 'Crate.lid.size'] });

test.each([
  site(),
  site({ module: 'apps/v1', owner: 'Deployment', property: null }),
  site({ module: 'config', owner: 'config', ownerKind: 'config', property: 'region' }),
  lid,
])('a site is ignored by its own symbol, and not by a longer name: $owner', (named) => {
  expect([isSiteIgnored(named, [symbolOf(named)]), isSiteIgnored(named, [`${symbolOf(named)}s`])]).toEqual([
    true,
    false,
  ]);
});

test('a site in a shared type is ignored only with all of its holders', () => {
  expect([isSiteIgnored(lid, ['Box']), isSiteIgnored(lid, ['Box', 'Crate.*'])]).toEqual([false, true]);
});
