// Builds the site: typedoc with typedoc.json and the plugins here, and the playground beside it.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { Application, JSX } from "typedoc";
import { addLinkedFiles } from "./linked-files.ts";
import { nameGuides, namePackages } from "./names.ts";
import { rankForSearch } from "./ranking.ts";
import { REPOSITORY } from "./repository.ts";

const PLAYGROUND_LINK = /href="[^"]*apps_examples_README\.md\.html#playground"/g;

// The tests build it in a folder of their own.
const [out] = process.argv.slice(2);
const app = await Application.bootstrapWithPlugins({
  options: join(REPOSITORY, "typedoc.json"),
  ...(out && { out }),
});
app.converter.on("resolveBegin", ({ project }) => {
  nameGuides(project);
  namePackages(project, app.converter);
  addLinkedFiles(project, app.converter);
});
// typedoc's own `sidebarLinks` are not made relative to the page, so they would need a host.
app.renderer.hooks.on("sidebar.begin", (context) => {
  const href = context.relativeURL("playground/index.html");
  return JSX.createElement("a", { class: "playground", href }, "Try it in the playground");
});

// In the repository, a link to the playground leads to its README. Here it can lead to the page itself.
app.renderer.on("endPage", (page) => {
  const root = "../".repeat(page.url.split("/").length - 1);
  page.contents = page.contents?.replace(PLAYGROUND_LINK, `href="${root}playground/index.html"`);
});

const project = await app.convert();
if (project) {
  rankForSearch(project);
  app.validate(project);
  await app.generateOutputs(project);
  const playground = join(REPOSITORY, "apps/examples/dist/playground");
  cpSync(playground, join(app.options.getValue("out"), "playground"), { recursive: true });
}
if (!project || app.logger.hasErrors() || app.logger.hasWarnings()) {
  app.logger.error("The site must build without a warning");
  process.exitCode = 1;
}
