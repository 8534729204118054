// What people kept from a release, a link or the browser's storage, opens whole in every later one.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { LAB, saved, shows, tab, visit } from "./harness.js";

const frozen = (name, format = 2) => readFileSync(`../tests/frozen/format-${format}-browser/${name}`, "utf8").trim();

async function assertHasTheRules(page) {
  await shows(page, "#summary-title", "Café rules");
  const file = await saved(page, page.locator("#save-rules"));
  for (const line of ['"giant-huffing"', "flying = true", '["diagonal", "forward"]', "material_lead = 2"]) {
    assert.ok(file.includes(line), `${line} in ${file}`);
  }
}

test("a link of format 2 opens", async (t) => {
  await assertHasTheRules(await visit(t, LAB + frozen("link.txt")));
});

test("the stored rules and game of format 2 come back", async (t) => {
  const page = await visit(t, LAB);
  await page.evaluate((stored) => void Object.assign(localStorage, stored), JSON.parse(frozen("local-storage.json")));
  await page.reload();
  await assertHasTheRules(page);
  await page.click("#play-tab");
  await shows(page, "#status", "You may huff");
  assert.deepEqual(await page.locator("#moves button").allTextContents(), ["11-15", "22-18", "9-13"]);
  await page.reload();
  await tab(page, "shelf");
  assert.deepEqual(
    [await page.locator("#shelf-rules li").count(), await page.locator("#shelf-game li").count()],
    [1, 1],
  );
});

test("the shelf of format 3 comes back whole", async (t) => {
  const page = await visit(t, LAB);
  await page.evaluate(
    (stored) => void Object.assign(localStorage, stored),
    JSON.parse(frozen("local-storage.json", 3)),
  );
  // The user comes back in a new tab, which has chosen nothing yet.
  await page.evaluate(() => sessionStorage.clear());
  await page.reload();
  await assertHasTheRules(page);
  await tab(page, "play");
  assert.deepEqual(await page.locator("#moves button").allTextContents(), ["11-15", "22-18", "9-13"]);
  await tab(page, "shelf");
  await page.locator("#shelf-comparison").getByText("Open").click();
  await shows(page, "#answers", "More decisive?");
});
