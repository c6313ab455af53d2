// What `npm run playground` runs: serves the built page to this machine alone.
import { fileURLToPath } from "node:url";
import { context } from "esbuild";

const host = "127.0.0.1";
const servedir = fileURLToPath(new URL("../../dist/playground", import.meta.url));
const { port } = await (await context({})).serve({ host, servedir });
console.log(`The playground is at http://${host}:${port}/ (Ctrl-C stops it)`);
