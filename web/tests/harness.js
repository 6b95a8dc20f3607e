// A real `toluene gui` and a real Chromium, for one test each.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const TOLUENE = process.env.TOLUENE ?? join(import.meta.dirname, "../../target/debug/toluene");
export const folder = mkdtempSync(join(tmpdir(), "toluene-"));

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

export async function open(test, words = [], options = {}) {
  return visit(test, (await serve(test, words)).address, options);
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
