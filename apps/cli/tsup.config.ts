import { bundle } from "../../scripts/bundle.ts";

// The libraries' option tables are compiled in, so that a command loads only the libraries it runs.
export default bundle(
  { pairmill: "src/pairmill.ts" },
  { noExternal: [/^@pairmill\/\w+\/options$/] },
);
