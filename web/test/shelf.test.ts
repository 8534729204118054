// Nothing of the user's is lost, and nothing old is shown as new.

import assert from "node:assert/strict";
import { test } from "node:test";
import { LAB, load, moves, playing, playOnly, saved, shows, tab, tap, unfold, visit } from "./harness.js";

const names = (page, kind) =>
  page.locator(`#shelf-${kind} input`).evaluateAll((inputs) => inputs.map((input) => input.value));

async function write(page, base, name) {
  await page.selectOption("#base", base);
  await page.getByLabel("Capturing is optional").check();
  await page.fill("#name", name);
  await page.keyboard.press("Tab");
}

test("a second rule set and a friend's link leave the first on the shelf", async (t) => {
  const friend = await visit(t, LAB);
  await write(friend, "russian", "Theirs");
  await friend.click("#share");
  const page = await visit(t, LAB);
  await write(page, "english", "First");
  await write(page, "giant", "Second");
  await page.goto(await friend.inputValue("#link"));
  await shows(page, "#summary-title", "Theirs");
  await page.reload();
  await tab(page, "shelf");
  assert.deepEqual(await names(page, "rules"), ["Theirs", "Second", "First"]);
  await page.locator("#shelf-rules").getByText("Open").last().click();
  await shows(page, "#summary", "Capturing is optional (your rule)");
  assert.equal(await page.inputValue("#base"), "english");
});

test("two tabs show one game, and a new game leaves the old one on the shelf", async (t) => {
  const page = await playing(t, "extends = 'english'");
  await tap(page, 11, 15);
  const other = await page.context().newPage();
  await other.goto(`${LAB}#play`);
  await shows(other, "#moves", "11-15");
  await tap(page, 22, 18);
  await shows(other, "#moves", "22-18");
  for (const name of ["rules", "play"]) await tab(other, name);
  await tap(other, 15, 22);
  await shows(page, "#moves", "15x22");
  await other.click("#new-game");
  await other.reload();
  await page.reload();
  await shows(page, "#moves", "15x22");
  await tab(other, "shelf");
  await other.locator("#shelf-game").getByText("Open").click();
  await shows(other, "#moves", "15x22");
  assert.deepEqual(await moves(other), ["11-15", "22-18", "15x22"]);
});

test("a variant file keeps its words through Load and Save, and asks for its parent", async (t) => {
  const page = await visit(t, LAB);
  const child = `# Agreed in March.\nextends = "club.toml"\ndescription = "Ours # truly"\nsource = "The minutes"\n[kings]\nflying = true # by one vote`;
  await load(page, "load-rules", "mine.toml", child);
  await shows(page, "#notice", "builds on the rules in club.toml");
  await load(page, "load-rules", "club.toml", "extends = 'english'\nboard.size = 6");
  await shows(page, "#summary-title", "mine");
  const file = await saved(page, page.locator("#save-rules"));
  for (const part of [
    "# Agreed in March.",
    '"Ours # truly"',
    '"The minutes"',
    "# by one vote\nflying = true",
    "size = 6",
  ])
    assert.ok(file.includes(part), `${part} in ${file}`);
  const again = await visit(t, LAB);
  await load(again, "load-rules", "mine.toml", file);
  await shows(again, "#summary-title", "mine");
  assert.equal(await saved(again, again.locator("#save-rules")), file);
});

test("every game of a file is offered, with its players and its result", async (t) => {
  const page = await visit(t, `${LAB}#play`);
  const game = (round) => `[Round "${round}"]\n[White "A"]\n[Black "B"]\n[GameType "20"]\n1. 32-28 19-23 0-2\n\n`;
  await load(page, "load-game", "many.pdn", Array.from({ length: 230 }, (_, round) => game(round + 1)).join(""));
  await shows(page, "#result", "Black wins");
  await page.selectOption("#imported", { index: 229 });
  const pdn = await saved(page, page.locator("#save-game"));
  for (const tag of ['[Round "230"]', '[White "A"]', '[Black "B"]', '[Result "0-1"]'])
    assert.ok(pdn.includes(tag), pdn);
  assert.equal(await page.textContent("#notice"), "");
  await tab(page, "shelf");
  assert.deepEqual(await names(page, "game"), ["A – B"]);
});

test("a comparison is kept, and is shown only under its own rules", async (t) => {
  const page = await visit(t, LAB);
  await write(page, "english", "Ours");
  const earlier = await saved(page, page.locator("#save-rules"));
  await page.getByLabel("Kings move and capture from any distance").check();
  await tab(page, "compare");
  await load(page, "load-baseline", "ours.toml", earlier);
  await page.locator("#against option:checked", { hasText: "Ours" }).waitFor({ state: "attached" });
  await playOnly(page, "child");
  await unfold(page);
  await page.fill("#games", "41");
  await page.click("#go");
  await shows(page, "#caveat", "42 games for child");
  assert.match(await page.textContent("#same-command"), /compare ours.toml --against ours-before.toml/);
  await tab(page, "rules");
  await page.selectOption("#base", "russian");
  await tab(page, "compare");
  assert.equal(await page.isVisible("#findings"), false);
  await page.reload();
  await tab(page, "shelf");
  await page.locator("#shelf-comparison").getByText("Open").click();
  await shows(page, "#answers", "More decisive?");
  await page.click("#prepare-files");
  await shows(page, "#files button", "differences.csv");
});

test("a browser that stores nothing says so, and one that is too old says what is needed", async (t) => {
  const page = await visit(t, LAB);
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new Error("full");
    };
  });
  await write(page, "english", "Ours");
  await shows(page, "#notice", "not keeping your work");
  await shows(page, "#summary-title", "Ours");
  await page.addInitScript(() => delete window.DecompressionStream);
  await page.reload();
  await shows(page, "#loading", /too old.*Firefox 121/s);
});
