// A browser, the built page and the command line, for the tests. They run from web/.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const LAB = pathToFileURL("dist/lab.html").href;
export const scratch = mkdtempSync(join(tmpdir(), "lab-"));
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export function cli(...words) {
  return execFileSync(resolve(process.env.DRAUGHTSLAB ?? "../target/release/draughtslab"), [...words, "--quiet"], {
    cwd: scratch,
    encoding: "utf8",
  });
}

export const written = (name) => readFileSync(join(scratch, name), "utf8");

/** A phone with nothing stored and no network. Any error on the page fails the test. */
export async function visit(test, url) {
  const context = await browser.newContext({ viewport: { width: 375, height: 700 }, offline: true });
  const [page, errors] = [await context.newPage(), []];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  await page.locator("#loading").waitFor({ state: "hidden" });
  return page;
}

export async function load(page, button, name, text) {
  await page.locator(`#${button}-file`).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

export async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFileSync(await download.path(), "utf8");
}

export const shows = (page, selector, text, timeout = 20_000) =>
  page.locator(selector, { hasText: text }).first().waitFor({ timeout });

export async function assertFitsWidth(page) {
  const overflow = await page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll(".scroll")].map(
      (part) => part.scrollWidth - part.clientWidth,
    ),
  );
  assert.ok(Math.max(...overflow) <= 0, `it scrolls sideways: ${overflow}`);
}

export async function tab(page, name) {
  await page.click(`#${name}-tab`);
  await page.locator(`#${name}-view`).waitFor();
}

export async function tap(page, ...squares) {
  for (const square of squares) await page.click(`#board [data-square="${square}"]`);
}

export const moves = (page) => page.locator("#moves button").allTextContents();

export const unfold = (page) =>
  page.evaluate(() => {
    for (const details of document.querySelectorAll("details")) details.open = true;
  });

/** Two friends at the start of these rules. */
export async function playing(t, rules) {
  const page = await visit(t, LAB);
  await load(page, "load-rules", "mine.toml", rules);
  await shows(page, "#summary-title", "mine");
  await tab(page, "play");
  await page.selectOption("#opponent", "friend");
  return page;
}

export async function playOnly(page, ...players) {
  for (const box of await page.locator("#players input").all())
    await box.setChecked(players.includes(await box.getAttribute("value")));
}

export const pagesOf = (pdf) => pdf.toString("latin1").match(/\/Type \/Page\b/g).length;
