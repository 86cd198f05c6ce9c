/** Fails a test of the fast tier that needs `what`, even on a machine that happens to have it. */
export function refuseInFastTier(what) {
  if (process.env.TEST_TIER !== 'fast') return;
  throw new Error(
    `This test needs ${what}, but the fast tier may need only Node. Move the test to a file named NAME.slow.test.ts.`,
  );
}
