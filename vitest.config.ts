import path from 'node:path';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { $contract: path.resolve('electron/contract') } },
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['tests/**/*.test.ts'],
          exclude: ['tests/{e2e,packaged,install}/**'],
          // Loading the generated decoders anew for each file takes longer than the tests do.
          isolate: false,
          restoreMocks: true,
          maxWorkers: '100%',
        },
      },
      {
        extends: true,
        test: {
          name: 'e2e',
          include: ['tests/e2e/**/*.test.ts'],
          // The windows share one display, and so one focus and one clipboard.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          expect: { poll: { timeout: 20_000 } },
        },
      },
      {
        extends: true,
        test: {
          name: 'packaged',
          include: process.platform === 'linux' ? ['tests/packaged/**/*.test.ts'] : [],
          globalSetup: 'tests/packaged/build.ts',
          fileParallelism: false,
          isolate: false,
          sequence: { groupOrder: 2 },
          expect: { poll: { timeout: 20_000 } },
        },
      },
    ],
  },
});
