import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertFitsWidth, cli, pagesOf, scratch, shows, unfold, visit } from "./harness.js";

const open = (t, name) => visit(t, pathToFileURL(join(scratch, name)).href);

test("the viewer opens where a rule comes into play, and keeps its place after Back", async (t) => {
  cli("compare", "giant-huffing", "--against", "giant", "--players", "child", "--games", "20", "--out", "huffs");
  const page = await open(t, "huffs/report.html");
  await assertFitsWidth(page);
  await page.getByText("Watch some games").click();
  assert.match(await page.locator("#viewer-game option").first().textContent(), /capture.huffing comes into play/);
  await shows(page, "#viewer-status", /(White|Black) .*that move would be illegal/);
  const ply = Number(await page.inputValue("#viewer-ply"));
  await page.focus("#viewer-game");
  await page.keyboard.press("ArrowRight");
  await shows(page, "#viewer-status", `Ply ${ply + 1} of`);

  const players = await page.textContent("#viewer-players");
  await page.selectOption("#viewer-game", { index: 3 });
  const chosen = await page.textContent("#viewer-players");
  await page.goto("about:blank");
  await page.goBack();
  await page.locator("#viewer-players", { hasText: "Game" }).waitFor({ state: "attached" });
  await page.waitForTimeout(200);
  const index = await page.locator("#viewer-game").evaluate((picker) => picker.selectedIndex);
  assert.equal(await page.textContent("#viewer-players"), index === 0 ? players : chosen);
});

test("a comparison fits a laptop's first screen and one printed page", async (t) => {
  cli("compare", "nigerian", "--players", "child,casual", "--games", "60", "--out", "card");
  const page = await open(t, "card/report.html");
  await assertFitsWidth(page);
  assert.equal(pagesOf(await page.pdf({ format: "A4" })), 1);
  await page.setViewportSize({ width: 1440, height: 800 });
  assert.ok(await page.locator(".summary").evaluate((summary) => summary.getBoundingClientRect().bottom < innerHeight));
});

test("a tournament leads with its winner, and no table is cut off on a phone", async (t) => {
  cli("run", "house-rules", "--games", "2", "--out", "run");
  const page = await open(t, "run/report.html");
  await shows(page, ".answers li", /won, with|share first place/);
  await page.click("nav a:has-text('Standings')");
  await unfold(page);
  await assertFitsWidth(page);
});

test("a rule sheet prints on two pages at most", async (t) => {
  for (const variant of ["russian", "dameo", "gothic", "malaysian", "giant-pool", "frisian"]) {
    cli("show", variant, "--sheet", `${variant}.html`);
    const page = await open(t, `${variant}.html`);
    await assertFitsWidth(page);
    for (const format of ["A4", "Letter"])
      assert.ok(pagesOf(await page.pdf({ format })) <= 2, `${variant} on ${format}`);
  }
});
