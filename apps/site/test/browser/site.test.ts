import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { CHROMIUM, openPage } from "../../../examples/test/browser/chromium.ts";
import { REPOSITORY } from "../../src/repository.ts";

const TYPES = { ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };
const PHONE = { viewport: { width: 390, height: 800 } };

describe.skipIf(!CHROMIUM)("the site", () => {
  let site = "";
  const server = createServer(async ({ url }, response) => {
    const type = TYPES[extname(url)] ?? "text/html";
    const content = await readFile(join(site, url)).catch(() => "");
    response.writeHead(200, { "content-type": type }).end(content);
  });
  const urlOf = (page: string) => `http://127.0.0.1:${server.address().port}/${page}`;
  const pages = () => readdirSync(site, { recursive: true }).filter((name) => /\.html$/.test(name));
  beforeAll(async () => {
    site = mkdtempSync(join(tmpdir(), "pairmill-site-"));
    const words = ["--import", "tsx", "apps/site/src/build.ts", site];
    execFileSync(process.execPath, words, { cwd: REPOSITORY });
    await once(server.listen(0, "127.0.0.1"), "listening");
    return () => {
      server.close();
      rmSync(site, { recursive: true });
    };
  });

  test("opens and closes its menu by keyboard on a phone", async () => {
    const page = await openPage(urlOf("index.html"), PHONE);
    const link = page.locator(".col-sidebar").getByRole("link", { name: "Superwords" });
    expect(await link.isVisible()).toBe(false);
    await page.getByRole("link", { name: "Menu" }).press("Enter");
    await link.waitFor();
    expect(await page.locator(".col-sidebar :focus").count()).toBe(1);
    await page.keyboard.press("Escape");
    await link.waitFor({ state: "hidden" });
    expect(await page.locator(":focus").getAttribute("aria-label")).toBe("Menu");
  });

  test("finds locations, calls and flags as they are written", async () => {
    const page = await openPage(urlOf("index.html"));
    await page.keyboard.press("/");
    for (const [query, best] of [
      ["s3://", /The Hub, the web and S3/],
      ["trainCorpus()", /trainCorpus$/],
      ["train --vocab-size", /^(Training|Commands|Getting started|Choosing a vocabulary)$/],
      ["hf://datasets", /The Hub, the web and S3|Reading corpora/],
      ["--vocab-size", /^(Training|Commands|Getting started|Choosing a vocabulary)$/],
    ] as const) {
      await page.locator("#tsd-search-input").fill(query);
      const first = () => page.locator("#tsd-search-results .text").first().textContent();
      await expect.poll(first, { timeout: 60_000, message: query }).toMatch(best);
    }
  });

  test("links to the playground from its first pages, and to no file as if it were a host", () => {
    const textOf = (page) => readFileSync(join(site, page), "utf8");
    for (const page of ["index.html", "documents/Getting_started.html"]) {
      expect(textOf(page)).toMatch(/playground\/index.html">playground</);
    }
    const asHosts = pages().filter((page) =>
      /href="http:\/\/[\w.-]+\.(py|md|sh)"/.test(textOf(page)),
    );
    expect(asHosts).toEqual([]);
  });

  test("has no page that is wider than a phone", async () => {
    const page = await openPage(urlOf("index.html"), PHONE);
    const overflows = (html: string) => {
      const { body } = new DOMParser().parseFromString(html, "text/html");
      for (const image of body.querySelectorAll("img")) image.remove();
      document.querySelector(".col-content").replaceWith(body.querySelector(".col-content"));
      return document.documentElement.scrollWidth > innerWidth;
    };
    const wide = [];
    for (const name of pages().filter((each) => !each.startsWith("playground"))) {
      if (await page.evaluate(overflows, readFileSync(join(site, name), "utf8"))) wide.push(name);
    }
    expect(wide).toEqual([]);
  });
});
