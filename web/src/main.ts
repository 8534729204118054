// Starts the engine, and shows the view that the address names.

import { decode } from "./base85.js";
import { CompareView } from "./compare-view.js";
import { attempt, byId, closeNotice, messageOf, notify } from "./dom.js";
import { Engine } from "./engine.js";
import { Lab, type View } from "./lab.js";
import { fromHash } from "./link.js";
import { PlayView } from "./play-view.js";
import { PrintView } from "./print-view.js";
import { RulesView } from "./rules-view.js";
import { Shelf } from "./shelf.js";
import { ShelfView } from "./shelf-view.js";

const NOT_STORED =
  "This browser is not keeping your work, since its storage is full or switched off. Save what you need as files.";

/** The newest things that the page needs. `lab.html` names the first browsers that have them. */
function isBrowserNewEnough(): boolean {
  return "DecompressionStream" in window && "WebAssembly" in window && CSS.supports("selector(:has(a))");
}

/** The module is in the page, compressed and in base 85. */
function unpackModule(): Promise<ArrayBuffer> {
  const packed = decode(byId("module").textContent);
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

function followLink(lab: Lab, view: RulesView): void {
  try {
    const rules = fromHash(location.hash);
    if (!rules) return;
    // This refuses rules that cannot be played.
    lab.engine.ask("save", { rules });
    view.take(rules);
  } catch (error) {
    notify(
      `This link is broken, so the rules here are as you left them. ${messageOf(error).split("\n")[0]}. Ask for the link again.`,
    );
  }
  history.replaceState(null, "", "#rules");
}

function show(lab: Lab, views: Record<string, View>): void {
  const asked = Object.keys(views).find((name) => location.hash === `#${name}`) ?? "rules";
  const { fault } = lab.form;
  const shown = fault && asked !== "shelf" ? "rules" : asked;
  if (fault && shown !== asked) {
    notify(`These rules cannot be played yet. ${fault.message}`);
    history.replaceState(null, "", "#rules");
  }
  for (const name of Object.keys(views)) {
    byId(`${name}-view`).hidden = name !== shown;
    byId(`${name}-tab`).ariaCurrent = name === shown ? "page" : null;
  }
  views[shown]?.open();
}

async function main(): Promise<void> {
  if (!isBrowserNewEnough()) {
    byId("loading-words").textContent = "This browser is too old for the lab, or has WebAssembly switched off.";
    return;
  }
  const module = await unpackModule();
  const lab = new Lab(await Engine.start(module), module, new Shelf(() => notify(NOT_STORED)));
  const views = {
    rules: new RulesView(lab),
    play: new PlayView(lab),
    compare: new CompareView(lab),
    print: new PrintView(lab),
    shelf: new ShelfView(lab),
  };
  const route = (): void => {
    followLink(lab, views.rules);
    show(lab, views);
  };
  addEventListener("hashchange", () => {
    closeNotice();
    scrollTo(0, 0);
    attempt(route);
  });
  lab.shelf.subscribe(() => attempt(() => show(lab, views)));
  byId("loading").hidden = true;
  await attempt(route);
}

main().catch((error) => {
  byId("loading-words").textContent = `The lab could not start in this browser. ${messageOf(error)}`;
});
