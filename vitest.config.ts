import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts"],
    setupFiles: ["scripts/seed-tests.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Bundles run as Node runs them, so that their worker files resolve.
    server: { deps: { external: [/\/(packages|apps)\/[^/]+\/dist\//] } },
  },
});
