import { defineConfig } from 'vitest/config';

const shared = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: 'local', include: ['test/**/*.test.{ts,tsx}'], exclude: ['test/real/**'] } },
      // These drive the real agents, so they run in a loopback-only network: see scripts/test.sh.
      { test: { ...shared, name: 'real', include: ['test/real/**/*.test.ts'], exclude: ['**/node_modules/**'] } },
    ],
  },
});
