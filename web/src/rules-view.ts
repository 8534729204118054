// Writing rules: a question for each switch, on top of a built-in.

import { controlsOf } from "./controls.js";
import { attempt, button, byId, counted, download, drawInto, element, notify, onClick } from "./dom.js";
import { builtIn, type Lab, type View } from "./lab.js";
import { toHash } from "./link.js";
import type { Draft, Question } from "./protocol.js";
import { onVariantFile } from "./variant-files.js";

/** What households argue about. These come first, and the rest are folded away. */
const LEADING = [
  "men.capture_backward",
  "kings.flying",
  "capture.compulsory",
  "capture.huffing",
  "capture.maximum",
  "board.size",
];
const SECTIONS: [title: string, tables: string[]][] = [
  ["The board", ["board"]],
  ["Men", ["men"]],
  ["Kings", ["kings", "crowning"]],
  ["Capturing", ["capture"]],
  ["The end of the game", ["win", "draw"]],
];

const ASSUMED_NOTE = "Assumed: the source does not state this rule. ";

function sectionsOf(questions: Question[]): [string, Question[]][] {
  const inTable = (table: string): Question[] => questions.filter(({ key }) => key.startsWith(`${table}.`));
  return SECTIONS.map(([title, tables]) => [title, tables.flatMap(inTable)]);
}

function reveal(card: HTMLElement): void {
  const fold = card.closest("details");
  if (fold) fold.open = true;
}

/** Why an answer to `question` was not taken. */
function refusalOf({ control }: Question, cause: string): string {
  const range = "least" in control ? ` Give a whole number from ${control.least} to ${control.most}.` : "";
  const isOutOfRange = range !== "" && !cause.includes(" would ");
  return `That is not possible, so the answer stays as it was.${isOutOfRange ? range : ` ${cause}`}`;
}

export class RulesView implements View {
  private readonly own = byId<HTMLSelectElement>("own-rules");
  private readonly base = byId<HTMLSelectElement>("base");
  private readonly name = byId<HTMLInputElement>("name");
  /** By key. A card is made again only when its question changes, so that the focus can stay in the others. */
  private readonly cards = new Map<string, { card: HTMLElement; shown: string }>();
  /** Each fold of further questions, with its keys. */
  private readonly folds: { tally: HTMLElement; keys: string[] }[] = [];
  private refusal: { key: string; message: string } | undefined;

  constructor(private readonly lab: Lab) {
    this.layOut();
    this.base.append(...lab.builtInOptions());
    this.base.addEventListener("change", () => attempt(() => this.take(builtIn(this.base.value))));
    this.own.addEventListener("change", () => {
      lab.shelf.choose("rules", this.own.value);
      attempt(() => this.open());
    });
    this.name.addEventListener("change", () =>
      attempt(() => this.edit({ ...lab.rules, name: this.name.value.trim() })),
    );
    onClick("reset", () => this.take(builtIn(lab.rules.base)));
    onClick("save-rules", () => {
      const { id, text } = lab.engine.ask("save", { rules: lab.rules });
      download(`${id}.toml`, text);
    });
    onVariantFile(lab, "load-rules", (rules) => this.take(rules));
    onClick("share", () => this.share());
  }

  private layOut(): void {
    const cardFor = (key: string): HTMLElement => {
      const card = element("fieldset", { className: "question", id: `question-${key}` });
      this.cards.set(key, { card, shown: "" });
      return card;
    };
    byId("questions").append(...LEADING.map(cardFor), element("h2", {}, "More questions"));
    for (const [title, questions] of sectionsOf(this.lab.form.questions)) {
      const keys = questions.map(({ key }) => key).filter((key) => !LEADING.includes(key));
      const tally = element("span", { className: "origin" });
      this.folds.push({ tally, keys });
      byId("questions").append(
        element("details", {}, element("summary", {}, `${title} `, tally), ...keys.map(cardFor)),
      );
    }
  }

  /** Takes other rules in hand, and says where the user's own have gone. */
  take(rules: Draft): void {
    const { shelf } = this.lab;
    const previous = shelf.get("rules", shelf.chosen("rules"));
    this.lab.take(rules);
    this.open();
    if (!previous || previous.id === shelf.chosen("rules")) return;
    const run = (): void => {
      shelf.choose("rules", previous.id);
      this.open();
    };
    notify(`“${previous.name}” is still on your shelf.`, { label: "Go back to it", run });
  }

  private edit(rules: Draft): void {
    this.lab.edit(rules);
    this.open();
  }

  private answer(question: Question, value: string): void {
    this.setRule(question, value === question.inherited ? null : value);
  }

  /** Makes `value` the user's own rule, which is then not assumed. With `null`, the built-in's rule holds again. */
  private setRule(question: Question, value: string | null): void {
    const [{ rules }, { key }] = [this.lab, question];
    const { [key]: _, ...others } = rules.changes;
    const assumed = (rules.assumed ?? []).filter((other) => other !== key);
    const changed = { ...rules, assumed, changes: value === null ? others : { ...others, [key]: value } };
    attempt(() => {
      const { unreadable, fault } = this.lab.formOf(changed);
      if (!unreadable.includes(key)) return this.edit(changed);
      const cause = fault?.key === key ? fault.message : "";
      this.refusal = { key, message: refusalOf(question, cause) };
      this.showQuestion(question, true);
    });
  }

  private async share(): Promise<void> {
    const link = byId<HTMLInputElement>("link");
    link.value = location.href.replace(/#.*/, "") + toHash(this.lab.rules);
    byId("link-box").hidden = false;
    link.select();
    const isCopied = await navigator.clipboard?.writeText(link.value).then(
      () => true,
      () => false,
    );
    const reach =
      location.protocol === "file:"
        ? " This page is a file, so the link works only here: send the saved rules instead."
        : "";
    byId("link-note").textContent = (isCopied ? "Copied." : "Copy this link.") + reach;
  }

  open(): void {
    const { rules, form } = this.lab;
    const focused = document.activeElement?.id;
    const own = this.lab.ownOptions();
    this.refusal = undefined;
    byId("link-box").hidden = true;
    byId("own-rules-field").hidden = own.length === 0;
    this.own.replaceChildren(Object.assign(new Option("A new rule set", ""), { disabled: true }), ...own);
    this.own.value = this.lab.shelf.get("rules", this.lab.shelf.chosen("rules"))?.id ?? "";
    this.base.value = rules.base;
    this.name.value = rules.name;
    this.name.placeholder = form.name;
    const except = form.base.assumed.length > 0 ? ", except for the assumed rules" : "";
    byId("base-note").textContent = `${form.base.description}. Source: ${form.base.source}${except}.`;
    for (const question of form.questions) this.showQuestion(question);
    for (const { tally, keys } of this.folds) {
      const changed = keys.filter((key) => key in rules.changes).length;
      tally.textContent = changed > 0 ? counted(changed, "change") : "";
    }
    this.showSummary();
    if (focused && document.activeElement === document.body) document.getElementById(focused)?.focus();
  }

  /** With `afresh`, its inputs go back to the stored answer even if nothing else has changed. */
  private showQuestion(question: Question, afresh = false): void {
    const { form, rules } = this.lab;
    const fault = [this.refusal, form.fault].find((found) => found?.key === question.key);
    const isChanged = question.key in rules.changes;
    const [place, shown] = [this.cards.get(question.key), JSON.stringify([question, fault, isChanged, form.base.name])];
    if (!place || (place.shown === shown && !afresh)) return;
    place.shown = shown;
    if (fault) reveal(place.card);
    const picture = element("div", { className: "picture" });
    drawInto(picture, question.picture);
    const undo = button("Undo", () => this.answer(question, question.inherited), "quiet");
    const confirm = button("We play it this way", () => this.setRule(question, question.value), "quiet");
    const isSpelledOut = question.control.kind === "one" || question.control.kind === "some";
    place.card.classList.toggle("changed", isChanged);
    place.card.replaceChildren(
      element("legend", {}, question.question),
      picture,
      element(
        "div",
        { className: "inputs" },
        ...controlsOf(question, (value) => this.answer(question, value)),
        !isSpelledOut && element("p", {}, `${question.words}.`),
        question.inert && element("p", { className: "note" }, `This does not matter here: ${question.inert}.`),
        element("p", { className: "origin" }, isChanged ? "Your rule " : `As in ${form.base.name}`, isChanged && undo),
        question.isAssumed && element("p", { className: "origin assumed" }, ASSUMED_NOTE, confirm),
      ),
      element(
        "div",
        { className: "fault", role: "alert" },
        fault ? element("p", { className: "warning" }, fault.message) : null,
      ),
    );
  }

  private showSummary(): void {
    const { form, rules } = this.lab;
    const changed = Object.keys(rules.changes).length;
    drawInto(byId("start"), form.start);
    byId("summary-title").textContent = form.name;
    byId("summary-note").textContent =
      `${changed === 0 ? "Every rule" : `You have made ${counted(changed, "change")}. Every other rule`} comes from ${form.base.name}. Read them all: your table may play some of them differently.`;
    byId("summary-fault").replaceChildren(form.fault ? element("p", { className: "warning" }, form.fault.message) : "");
    const line = ({ key, words, isAssumed }: Question): HTMLElement => {
      const jump = (): void => {
        const card = this.cards.get(key)?.card;
        if (card) reveal(card);
        card?.querySelector<HTMLElement>("input:checked, input, select")?.focus();
      };
      const marked = isAssumed ? `${words} (assumed)` : words;
      const text = key in rules.changes ? element("strong", {}, `${marked} (your rule)`) : marked;
      return element("li", {}, element("button", { type: "button", className: "plain", onclick: jump }, text));
    };
    const stated = sectionsOf(form.questions).flatMap(([, questions]) => questions);
    byId("summary").replaceChildren(
      ...stated.filter(({ key, isStated }) => isStated || key in rules.changes).map(line),
    );
    byId("blocked").hidden = form.fault === null;
    for (const id of ["save-rules", "share"]) byId<HTMLButtonElement>(id).disabled = form.fault !== null;
  }
}
