// What the views share: the engine, the shelf, and the rules in hand.

import { element } from "./dom.js";
import type { Engine } from "./engine.js";
import { Knowledge } from "./knowledge.js";
import { toHash } from "./link.js";
import type { Draft, Form } from "./protocol.js";
import { newId, type Shelf, tolerating } from "./shelf.js";

export interface View {
  /** Draws it from the shelf. It is called each time that it comes into sight, and when another tab changes that. */
  open(): void;
}

/** The id of a built-in that has no changes starts with this. Such rules need no place on the shelf. */
const BUILT_IN = "built-in:";

export function builtIn(base: string): Draft {
  return { name: "", base, changes: {} };
}

export function areSameRules(a: Draft, b: Draft): boolean {
  const sorted = (rules: Draft): Draft => ({
    ...rules,
    changes: Object.fromEntries(Object.entries(rules.changes).sort()),
  });
  return toHash(sorted(a)) === toHash(sorted(b));
}

/** What a file has beyond its rules. */
const wordsOf = ({ description, source, comments }: Draft): string => JSON.stringify([description, source, comments]);

export class Lab {
  readonly knowledge = new Knowledge();
  private formed: { rules: string; form: Form } | undefined;

  constructor(
    readonly engine: Engine,
    readonly module: ArrayBuffer,
    readonly shelf: Shelf,
  ) {
    if (shelf.chosen("rules") === undefined || !tolerating(() => this.form))
      shelf.chooseHere("rules", `${BUILT_IN}international`);
  }

  get rules(): Draft {
    const id = this.shelf.chosen("rules");
    const base = id?.startsWith(BUILT_IN) ? id.slice(BUILT_IN.length) : "international";
    return this.shelf.get("rules", id)?.rules ?? builtIn(base);
  }

  get form(): Form {
    return this.formOf(this.rules);
  }

  formOf(rules: Draft): Form {
    const key = JSON.stringify(rules);
    if (this.formed?.rules !== key) this.formed = { rules: key, form: this.engine.ask("form", { rules }) };
    return this.formed.form;
  }

  /** Changes the rules in hand. If those were a built-in, they become a rule set on the shelf. */
  edit(rules: Draft): void {
    const id = this.shelf.get("rules", this.shelf.chosen("rules"))?.id ?? newId();
    this.shelf.put("rules", { id, name: this.formOf(rules).name, rules });
    this.shelf.choose("rules", id);
  }

  /** Puts `rules` on the shelf unless they are there already, and returns their id. */
  shelve(rules: Draft): string {
    const isPlain = wordsOf(rules) === wordsOf(builtIn(rules.base));
    if (isPlain && areSameRules(rules, builtIn(rules.base))) return BUILT_IN + rules.base;
    const isKnown = (known: Draft): boolean =>
      areSameRules(known, rules) && (isPlain || wordsOf(known) === wordsOf(rules));
    const known = this.shelf.list("rules").find((item) => isKnown(item.rules));
    const id = known?.id ?? newId();
    if (!known) this.shelf.put("rules", { id, name: this.formOf(rules).name, rules });
    return id;
  }

  /** Takes other rules in hand. Those that were in hand stay on the shelf. */
  take(rules: Draft): void {
    this.shelf.choose("rules", this.shelve(rules));
  }

  /** Every built-in, by family. */
  builtInOptions(): HTMLElement[] {
    const families = this.engine.ask("catalogue", {});
    return families.map(({ name, games }) =>
      element("optgroup", { label: name }, ...games.map((game) => new Option(game.name, game.id))),
    );
  }

  /** Every rule set on the shelf. Two of one name are told apart by a number. */
  ownOptions(): HTMLOptionElement[] {
    const items = this.shelf.list("rules");
    return items.map(({ id, name }, place) => {
      const older = items.slice(place + 1).filter((other) => other.name === name).length;
      return new Option(older > 0 ? `${name} (${older + 1})` : name, id);
    });
  }
}
