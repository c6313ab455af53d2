// esbuild makes a chunk for each set of entries that share some code, and every `import()` is an entry.
// That is 80 chunks to load, or 60 ms for each thread. Injected into every file, this makes them one.
import "../src/index.ts";
import "../src/internal.ts";
