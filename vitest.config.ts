import { defineConfig } from 'vitest/config';

// Generous, because a test's first run may download the releases that it reads.
const patience = { testTimeout: 180_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { ...patience, name: 'library', include: ['test/**/*.test.ts'], exclude: ['test/service/**'] } },
      {
        test: {
          ...patience,
          name: 'service',
          include: ['test/service/**/*.test.ts'],
          // Loading the service's libraries anew for each file takes longer than many of the tests.
          isolate: false,
          globalSetup: 'test/support/global-servers.ts',
        },
      },
    ],
  },
});
