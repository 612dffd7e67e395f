import { defineConfig } from 'vitest/config';

// Real terminals and agents can stumble on a busy machine. vitest marks a test that needed its second try.
const shared = { testTimeout: 120_000, hookTimeout: 120_000, retry: process.env.CI ? 1 : 0 };

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: 'local', include: ['test/**/*.test.{ts,tsx}'], exclude: ['test/real/**'] } },
      // These drive the real agents, so they run in a loopback-only network: see scripts/test.sh.
      { test: { ...shared, name: 'real', include: ['test/real/**/*.test.ts'], exclude: ['**/node_modules/**'] } },
    ],
  },
});
