import { defineConfig } from "vitest/config";

// `npm run test:install` runs these apart from the rest: they need the registry and take minutes.
export default defineConfig({
  test: {
    dir: import.meta.dirname,
    include: ["*.test.ts"],
    maxWorkers: "100%",
    testTimeout: 900_000,
  },
});
