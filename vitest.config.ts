import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts", "test/{,release/}*.test.ts"],
    setupFiles: ["scripts/seed-tests.ts"],
    // These are not addresses, so a test that names no server of its own fails before it connects.
    env: {
      HF_ENDPOINT: "none",
      HF_TOKEN: "",
      AWS_ENDPOINT_URL: "none",
      AWS_EC2_METADATA_DISABLED: "true",
    },
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Bundles run as Node runs them, so that their worker files resolve.
    server: { deps: { external: [/\/(packages|apps)\/[^/]+\/dist\//] } },
  },
});
