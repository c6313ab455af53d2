import { readdirSync } from "node:fs";
import { bundle } from "../../scripts/bundle.ts";

const programs = readdirSync("src").filter((name) => name.endsWith(".ts"));

export default bundle(
  Object.fromEntries(programs.map((name) => [name.slice(0, -3), `src/${name}`])),
);
