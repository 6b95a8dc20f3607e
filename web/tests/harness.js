// A real Chromium for each test, with a real `toluene gui`, or with the static page if SITE is set.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const TOLUENE = process.env.TOLUENE ?? join(import.meta.dirname, "../../target/debug/toluene");
export const folder = mkdtempSync(join(tmpdir(), "toluene-"));

export const MARKUP = "<img src=x onerror=document.title='run'>";
// Black wins with the centre, and gives that away with move 3.
export const BLUNDER = `(;GM[11]SZ[3]PB[${MARKUP}]C[</script>${MARKUP}];B[b2];W[b1];B[c3];W[c1];B[a1];W[a2])`;

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export async function serve(test, words, port = 0) {
  const flags = ["gui", "--no-open", "--threads", "1", "--port", String(port), ...words];
  const server = spawn(TOLUENE, flags, { stdio: ["ignore", "pipe", "inherit"], cwd: folder });
  test.after(() => server.kill());
  const [line] = await once(server.stdout, "data");
  return { server, address: String(line).trim() };
}

/** A page that fails its test if a script on it fails. */
export async function visit(test, address, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const [page, errors] = [await context.newPage(), []];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => errors.push(error));
  test.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(address);
  return page;
}

/** A host that knows few types of file and sends no special header. It serves `target`. */
export async function serveFiles(test) {
  const types = { ".js": "text/javascript", ".css": "text/css", ".html": "text/html" };
  const server = createServer(({ url }, response) => {
    const file = join(import.meta.dirname, "../../target", url.replace(/\/$/, "/index.html"));
    if (!existsSync(file)) return response.writeHead(404).end();
    return response.writeHead(200, { "content-type": types[extname(file)] ?? "text/plain" }).end(readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  test.after(close);
  return { close, address: `http://127.0.0.1:${server.address().port}/site/` };
}

/** The page with a record on it, or with an empty board. */
export async function open(test, record = "", options = {}) {
  if (!process.env.SITE) return visit(test, (await serve(test, record ? [record] : [])).address, options);
  const page = await visit(test, (await serveFiles(test)).address, options);
  if (record) {
    await shows(page, "#verdict", "Swap map");
    await page.setInputFiles("#open-file", { name: "a.sgf", mimeType: "text/plain", buffer: Buffer.from(record) });
    await has(page, "#undo:enabled");
  }
  return page;
}

export const cell = (page, name) => page.locator(`[data-cell=${name}]`);

export async function click(page, ...names) {
  for (const name of names) await cell(page, name).click();
  await page.mouse.move(0, 0);
}

/** The cells that have a mark or a stone of this kind. */
export const marked = (page, selector) =>
  page.locator(`#board ${selector}`).evaluateAll((all) => all.map((it) => it.dataset.at).sort());

export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

export const has = (page, selector) => page.locator(selector).first().waitFor({ state: "attached" });
