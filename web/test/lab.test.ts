import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertFitsWidth,
  cli,
  LAB,
  load,
  moves,
  pagesOf,
  playing,
  playOnly,
  saved,
  scratch,
  shows,
  tab,
  tap,
  unfold,
  visit,
  written,
} from "./harness.js";

test("answers become a file, a link and a sheet", async (t) => {
  const page = await visit(t, LAB);
  await page.selectOption("#base", "giant");
  assert.equal(await page.locator(".question .picture svg").count(), await page.locator(".question").count());
  assert.ok((await page.evaluate(() => document.body.scrollHeight)) < 3600, "the form is folded");
  assert.ok((await page.locator("#share").boundingBox()).y < 700, "Share is in reach");
  await page.getByLabel("Kings move and capture from any distance").check();
  await page.fill("#name", '<img src=x onerror="alert(1)"> rules');
  await page.keyboard.press("Tab");
  await shows(page, "#summary", "any distance (your rule)");
  await shows(page, "#summary", "Men cannot capture backward");
  await assertFitsWidth(page);
  writeFileSync(join(scratch, "mine.toml"), await saved(page, page.locator("#save-rules")));
  assert.match(cli("diff", "giant", "mine.toml"), /^kings.flying: false → true\n.*\n.*\n$/);

  await page.click("#share");
  const link = await page.inputValue("#link");
  const friend = await visit(t, link);
  await shows(friend, "#summary-title", "<img src=x");
  await tab(friend, "print");
  cli("show", "mine.toml", "--sheet", "sheet.html");
  assert.equal(await saved(friend, friend.locator("#save-sheet")), written("sheet.html"));
  assert.equal((await friend.locator("img").count()) + (await friend.frameLocator("#sheet").locator("img").count()), 0);
  await assertFitsWidth(friend);
  assert.ok(pagesOf(await friend.pdf()) <= 2);

  await shows(await visit(t, link.replace("kings.flying=true&", "")), "#notice", "This link is broken");
});

test("a contradiction is explained at its question, and keeps the user there", async (t) => {
  const page = await visit(t, LAB);
  await unfold(page);
  await page.getByLabel("A huff that is on offer must be played").check();
  await shows(page, '[id="question-capture.must_huff"] .warning', "huffing is off");
  await page.click("#play-tab");
  await shows(page, "#notice", "cannot be played yet");
  await load(page, "load-rules", "legacy.toml", Buffer.from('name = "Café"', "latin1"));
  await page.locator("#notice", { hasText: "save it as UTF-8" }).waitFor();
  await load(page, "load-rules", "bad.toml", "[kings]\nflyng = true");
  await shows(page, "#notice", "kings.flying");
});

test("a game against a player survives a reload, and has hints, undo and PDN", async (t) => {
  const page = await visit(t, `${LAB}#play`);
  assert.equal(await page.locator(".movable-ring").count(), 5);
  await tap(page, 32, 22);
  await shows(page, "#status", "men step diagonally forward");
  await tap(page, 28);
  await shows(page, "#status", "White to move");
  const played = await moves(page);
  await page.reload();
  await shows(page, "#status", "White to move");
  assert.deepEqual([await moves(page), played.length], [played, 2]);
  await page.click("#hint");
  await shows(page, "#status", /Try this: (move|take) /);
  assert.equal(await page.locator("#board .arrow.better").count(), 1);
  await assertFitsWidth(page);
  const pdn = await saved(page, page.locator("#save-game"));
  await page.click("#undo");
  assert.deepEqual(await moves(page), []);
  await shows(page, "#status", "Taken back: White moves a man from 32 to 28. Black");
  await load(page, "load-game", "game.pdn", pdn);
  await shows(page, "#moves", played[1]);
});

test("a saved game of house rules opens under those very rules", async (t) => {
  const page = await playing(t, "extends = 'english'\nkings.flying = true");
  await tap(page, 1);
  await shows(page, "#status", "cannot move");
  await tap(page, 11, 15);
  await load(page, "load-game", "game.pdn", await saved(page, page.locator("#save-game")));
  await shows(page, "#game-title", "White – Black");
  await page.click("#undo");
  await page.locator("#moves button").waitFor({ state: "detached" });
  assert.equal(await page.locator("#old-rules").isVisible(), false);
});

test("a chain is tapped landing by landing, by either of its routes", async (t) => {
  const page = await playing(t, "board.start = 'W:W33:B28,18,19,29,1'");
  for (const route of [
    [33, 22, 13, 24, 33],
    [33, 24, 13, 22, 33],
  ]) {
    await tap(page, ...route.slice(0, 3));
    await shows(page, "#status", "The capture goes on");
    await tap(page, ...route.slice(3));
    await shows(page, "#status", "White captures on 18, 19, 28 and 29");
    await page.click("#undo");
  }
});

test("a king may touch down anywhere between two victims on a line", async (t) => {
  const page = await playing(t, "board.start = 'W:WK46:B41,19,1'");
  await tap(page, 46, 28, 10);
  await shows(page, "#status", "White captures on 19 and 41");
});

test("a chain that may stop short is stopped by a tap or a button, or goes on", async (t) => {
  const page = await playing(t, "extends = 'old-french'\nboard.start = 'W:W29:B25,18,1'");
  for (const [finish, move] of [
    [() => tap(page, 22), "29x22"],
    [() => page.click("#stop-chain"), "29x22"],
    [() => tap(page, 15), "29x22x15"],
  ] as const) {
    await tap(page, 29, 22);
    await shows(page, "#status", "stop here");
    assert.deepEqual(await moves(page), []);
    await finish();
    assert.deepEqual([await moves(page), await page.locator("#stop-chain").isVisible()], [[move], false]);
    await page.click("#undo");
  }
});

test("a man that stops short on the far row then returns a man", async (t) => {
  const rules = "extends = 'giant-pool'\nmen.capture_backward = true\ncrowning.mid_chain = 'pass'";
  const page = await playing(t, `${rules}\ncapture.must_continue = false\nboard.start = 'W:W11:B6,7,20'`);
  await tap(page, 11, 2, 2);
  await shows(page, "#status", "comes back");
  await tap(page, 4);
  assert.deepEqual(await moves(page), ["11x2@4"]);
});

test("assumed rules are marked, can be confirmed, and survive a file and a link", async (t) => {
  const page = await visit(t, LAB);
  const assumedIn = async (page) => {
    writeFileSync(join(scratch, "kept.toml"), await saved(page, page.locator("#save-rules")));
    return cli("show", "kept.toml", "--toml").match(/^assumed = .*/m)?.[0];
  };
  await page.selectOption("#base", "tanzanian");
  await unfold(page);
  await shows(page, "#base-note", "except for the assumed rules");
  await shows(page, "#summary", "3 times is a draw (assumed)");
  await page.locator('[id="question-draw.repetitions"]').getByText("We play it this way").click();
  await shows(page, "#summary", "3 times is a draw (your rule)");
  assert.equal(await assumedIn(page), 'assumed = ["draw.king_moves"]');

  await load(page, "load-rules", "mine.toml", "extends = 'czech'\nassumed = ['kings.flying']\nkings.flying = false");
  await shows(page, "#summary", "one square at a time (assumed)");
  await page.click("#share");
  const friend = await visit(t, await page.inputValue("#link"));
  assert.equal(await assumedIn(friend), 'assumed = ["kings.flying", "draw.repetitions"]');
});

test("huffs, returned men and line moves are playable", async (t) => {
  const huffing = await playing(t, "extends = 'giant-huffing'\nboard.start = 'W:W22,30:B18,1'");
  await tap(huffing, 30, 26);
  await shows(huffing, "#status", "You may huff");
  await tap(huffing, 22, 18, 22);
  assert.deepEqual(await moves(huffing), ["30-26", "^22/18-22"]);
  assert.equal(await huffing.locator('#board [data-square="22"] .huffed-mark').count(), 1);

  const pool = await playing(t, "extends = 'giant-pool'\nboard.start = 'W:W11,14,30:B7,10,20'");
  await tap(pool, 11, 2);
  await shows(pool, "#status", "comes back");
  await tap(pool, 4);
  assert.deepEqual(await moves(pool), ["11x2@4"]);

  const dameo = await playing(t, "extends = 'dameo'");
  await dameo.locator('#board [data-square="60"]').focus();
  for (const key of ["Enter", "ArrowUp", "ArrowUp", "ArrowUp", "Enter"]) await dameo.keyboard.press(key);
  assert.deepEqual(await moves(dameo), ["60-36"]);
});

test("the master plays a lounge game without training", async (t) => {
  const page = await playing(t, "extends = 'nigerian'");
  await page.selectOption("#opponent", "master");
  await page.click("#new-game");
  await tap(page, 32, 27);
  await page.locator("#moves button").nth(1).waitFor();
  assert.equal(await page.evaluate(() => localStorage.getItem("draughtslab.1.learned")), null);
});

test("a player who has yet to learn the rules plays at once, and learns while the user looks elsewhere", async (t) => {
  const page = await playing(t, "extends = 'brazilian'\nboard.size = 6");
  await page.selectOption("#opponent", "club");
  await tap(page, 13, 10);
  await page.locator("#moves button").nth(1).waitFor();
  const learned = () => localStorage.getItem("draughtslab.1.learned")?.includes(".training");
  assert.equal(await page.evaluate(learned), undefined);
  let workers = 0;
  await page.locator("#learning").waitFor();
  page.on("worker", () => workers++);
  for (const name of ["rules", "play"]) await tab(page, name);
  await page.locator("#learning").waitFor({ state: "hidden", timeout: 90_000 });
  assert.deepEqual([await page.evaluate(learned), workers], [true, 0]);
});

test("a review tells a missed capture in words, with arrows and a line to step through", async (t) => {
  const page = await playing(t, "extends = 'giant-huffing'\nboard.start = 'W:W22,30,31:B18,10,3'");
  await tap(page, 30, 26, 22, 18, 22);
  await shows(page, "#status", "huffs the man on 22 for missing a capture");
  await page.click("#review");
  const words = "White's man on 22 could have taken two men. White missed it, so Black huffed.";
  await shows(page, "#mistakes", words, 90_000);
  await page.getByText("Show the punishment").first().click();
  for (const kind of ["mistake", "punishment", "better"]) assert.equal(await page.locator(`.arrow.${kind}`).count(), 1);
  await page.click("#next");
  await shows(page, "#status", "Step 1 of");
  await page.click("#resume");
  assert.equal((await moves(page)).length, 2);
});

test("a piece is dragged, the game is stepped through, and its end is plain", async (t) => {
  const page = await playing(t, "extends = 'english'\nboard.start = 'W:W22:B14'");
  const square = (number) => page.locator(`#board [data-square="${number}"]`);
  await square(22).dragTo(square(18));
  await tap(page, 14, 23);
  assert.ok(await page.evaluate(() => document.getAnimations().length > 0), "the capture jumps");
  await shows(page, "#result", "Black wins");
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await page.locator("#moves [aria-current]").allTextContents(), ["22-18"]);
  await page.click("#first");
  await shows(page, "#status", "The start.");
  await page.keyboard.press("ArrowRight");
  await shows(page, "#status", "Move 1. White moves a man from 22 to 18.");
});

test("the form shows what holds, and refuses a number that cannot be in plain words", async (t) => {
  const page = await visit(t, LAB);
  await page.fill("#name", "Ours");
  await page.keyboard.press("Tab");
  await page.selectOption("#base", "frisian");
  assert.equal(await page.inputValue("#name"), "");
  await unfold(page);
  assert.ok(await page.getByLabel("Men capture along rows and columns").isChecked());
  for (const [id, number, words] of [
    ["board.size", "99", "from 4 to 16"],
    ["draw.repetitions", "1", "would draw the start position"],
  ]) {
    const before = await page.inputValue(`[id="${id}-0"]`);
    await page.fill(`[id="${id}-0"]`, number);
    await page.keyboard.press("Tab");
    await shows(page, `[id="question-${id}"] .warning`, words);
    assert.doesNotMatch(await page.textContent(`[id="question-${id}"] .warning`), new RegExp(`--set|${id}`));
    assert.deepEqual([await page.inputValue(`[id="${id}-0"]`), await page.isEnabled("#save-rules")], [before, true]);
  }
});

for (const [rules, against, players] of [
  ["giant-pool", "english", ["child", "casual", "club"]],
  ["canadian", "giant-huffing", ["casual"]],
] as const) {
  test(`${rules} against ${against} has the command line's very files`, async (t) => {
    const page = await visit(t, LAB);
    await page.selectOption("#base", rules);
    await tab(page, "compare");
    await page.selectOption("#against", against);
    await playOnly(page, ...players);
    await page.click("#go");
    await shows(page, "#answers thead", players.at(-1), 120_000);
    await page.click("#go");
    await shows(page, "#compare-status", "Stopped");
    await assertFitsWidth(page);
    for (const line of (await page.textContent("#same-command")).split("\n"))
      cli(...line.split(" ").slice(1), "--out", rules);
    await page.click("#prepare-files");
    await shows(page, "#files button", "report.html", 90_000);
    const names = await page.locator("#files button").allTextContents();
    assert.ok(names.includes("differences.csv"));
    for (const name of names) {
      assert.ok(
        (await saved(page, page.getByRole("button", { name, exact: true }))) === written(`${rules}/${name}`),
        name,
      );
    }
  });
}
