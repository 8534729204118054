// The user's rule sets, games and comparisons, to open, rename and remove.

import { attempt, button, byId, counted, element } from "./dom.js";
import { FRIEND } from "./game-files.js";
import type { Lab, View } from "./lab.js";
import { isBlank } from "./play-view.js";
import type { Draft } from "./protocol.js";
import type { Item, Kind } from "./shelf.js";

/** The view in which each kind opens. */
const HOMES: Record<Kind, string> = { rules: "#rules", game: "#play", comparison: "#compare" };

/** The day on which an item was made, which its id tells. */
function dayOf(id: string): string {
  return new Date(Number.parseInt(id, 36)).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export class ShelfView implements View {
  private readonly builtInNames: Map<string, string>;

  constructor(private readonly lab: Lab) {
    const games = lab.engine.ask("catalogue", {}).flatMap((family) => family.games);
    this.builtInNames = new Map(games.map(({ id, name }) => [id, name]));
  }

  private nameOf({ name, base, changes }: Draft): string {
    return name || `${this.builtInNames.get(base)}${Object.keys(changes).length > 0 ? ", with house rules" : ""}`;
  }

  open(): void {
    const { shelf } = this.lab;
    this.fill("rules", shelf.list("rules"), ({ name, rules }) => [
      name,
      `${counted(Object.keys(rules.changes).length, "change")} to ${this.builtInNames.get(rules.base)}`,
    ]);
    const games = shelf.list("game").filter((game) => !isBlank(game));
    this.fill("game", games, ({ name, game, opponent }) => [
      name || (opponent === FRIEND ? "Against a friend" : `Against the ${opponent} player`),
      `${this.nameOf(game.rules)}, ${counted(Math.ceil(game.moves.length / 2), "move")}`,
    ]);
    this.fill("comparison", shelf.list("comparison"), ({ name, trial }) => [
      name,
      `Played by ${trial.players.map(([player]) => player).join(", ")}`,
    ]);
  }

  /** `describe` gives an item's name, and a line about it. */
  private fill<K extends Kind>(kind: K, items: Item<K>[], describe: (item: Item<K>) => [string, string]): void {
    const row = (item: Item<K>): HTMLElement => {
      const [value, about] = describe(item);
      const name = element("input", { type: "text", value, maxLength: 80, ariaLabel: "Name" });
      name.onchange = () => attempt(() => this.rename(kind, item.id, name.value.trim()));
      const actions = [
        button("Open", () => this.take(kind, item.id), "main"),
        button("Remove", () => this.remove(kind, item, value)),
      ];
      const note = element("p", { className: "note" }, `${about}. ${dayOf(item.id)}.`);
      return element("li", {}, name, note, element("div", { className: "row" }, ...actions));
    };
    byId(`shelf-${kind}`).replaceChildren(...items.map(row));
  }

  private take(kind: Kind, id: string): void {
    const { shelf } = this.lab;
    const comparison = shelf.get("comparison", id);
    if (comparison) this.lab.take(comparison.trial.rules);
    shelf.choose(kind, id);
    location.hash = HOMES[kind];
  }

  private rename(kind: Kind, id: string, name: string): void {
    const [{ shelf }, item] = [this.lab, this.lab.shelf.get(kind, id)];
    if (!item) return;
    const rules = "rules" in item ? { ...item.rules, name } : undefined;
    shelf.put(kind, rules ? { id, rules, name: this.nameOf(rules) } : { ...item, name: name || item.name });
  }

  private remove<K extends Kind>(kind: K, { id }: Item<K>, name: string): void {
    const [{ shelf }, item] = [this.lab, this.lab.shelf.get(kind, id)];
    if (!item || !confirm(`Remove “${name}” from your shelf?`)) return;
    shelf.remove(kind, id);
    this.open();
  }
}
