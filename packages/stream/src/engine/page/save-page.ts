import { resolveLocation } from "../../storage/location.ts";
import { storageFor } from "../../storage/storage-for.ts";
import { html, type Markup } from "./markup.ts";
import { STYLE } from "./style.ts";

/** One page that stands alone. Its policy forbids scripts and requests, whatever it holds. */
export async function savePage(title: string, body: Markup, file: string): Promise<void> {
  const { source } = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
${STYLE}
</head>
<body>
<h1>${title}</h1>
${body}
</body>
</html>
`;
  const location = resolveLocation(file);
  await storageFor(location).put(location, [Buffer.from(source)]);
}
