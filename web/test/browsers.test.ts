// The main jobs in Firefox and in WebKit. The other tests drive Chromium.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { eventually, firefox, webkit } from "./drivers.js";

for (const start of [firefox, webkit]) {
  test(`${start.name} writes rules, plays, compares, prints, and keeps it all`, async (t) => {
    const browser = await start();
    t.after(() => browser.close());
    const the = (selector) => `document.querySelector(${JSON.stringify(selector)})`;
    const click = (selector) => browser.run(`${the(selector)}.click()`);
    const choose = (selector, value) =>
      browser.run(`Object.assign(${the(selector)}, { value: "${value}" }).dispatchEvent(new Event("change"))`);
    const shows = (selector, text) =>
      eventually(() => browser.run(`${the(selector)}.innerText.includes("${text}")`), `${selector} shows ${text}`);
    const tab = async (name) => {
      await click(`#${name}-tab`);
      await eventually(() => browser.run(`!${the(`#${name}-view`)}.hidden`), `${name} opens`);
    };
    const middle = async (square) => {
      const box = JSON.parse(
        await browser.run(`JSON.stringify(${the(`[data-square="${square}"] .field`)}.getBoundingClientRect())`),
      );
      return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    };

    await browser.go(pathToFileURL("dist/lab.html").href);
    await shows("#summary-title", "International");
    await choose("#base", "english");
    await click('[id="kings.flying-0"]');
    await shows("#summary", "any distance (your rule)");

    await tab("play");
    await choose("#opponent", "casual");
    await eventually(() => browser.run(`${the("#moves")}.innerText.length > 0`), "Black opens");
    await browser.drag(await middle(21), await middle(17));
    await shows("#moves", "21-17");
    await shows("#status", "White to move");
    await click("#hint");
    await shows("#status", "Try this");

    await tab("compare");
    for (const player of ["club", "master"]) await click(`#players [value=${player}]`);
    await choose("#games", "40");
    await click("#go");
    await shows("#caveat", "40 games for child, 40 games for casual");
    await shows("#answers", "More decisive?");

    await tab("print");
    await eventually(
      () => browser.run(`${the("#sheet")}.contentDocument.body.innerText.includes("Capturing")`),
      "a sheet",
    );

    await browser.reload();
    await eventually(() => browser.run(`${the("#loading")}.hidden`), "the lab starts again");
    await tab("shelf");
    assert.equal(await browser.run(`document.querySelectorAll(".shelf li").length`), 3);
    assert.equal(await browser.run(`${the("#notice")}.innerText`), "");
  });
}
