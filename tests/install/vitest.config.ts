import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/install/*.test.ts'],
    testTimeout: 15 * 60_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
