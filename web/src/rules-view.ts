// Writing rules: a question for each switch, on top of a built-in.

import { controlsOf } from "./controls.js";
import { attempt, byId, bytesOf, download, drawInto, element, notify, onClick, onFile } from "./dom.js";
import { builtIn, type Lab, type View } from "./lab.js";
import { toHash } from "./link.js";
import type { Draft, Form, Question } from "./protocol.js";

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

function faultText({ message, help }: NonNullable<Form["fault"]>): string {
  return help ? `${message}. ${help}.` : `${message}.`;
}

export class RulesView implements View {
  private readonly base = byId<HTMLSelectElement>("base");
  private readonly name = byId<HTMLInputElement>("name");
  /** By key. A card is made again only when its question changes, so that the focus can stay in the others. */
  private readonly cards = new Map<string, { card: HTMLElement; shown: string }>();

  constructor(private readonly lab: Lab) {
    lab.listGames(this.base);
    for (const [title, questions] of sectionsOf(lab.form.questions)) {
      const cards = questions.map(({ key }) => {
        const card = element("fieldset", { className: "question", id: `question-${key}` });
        this.cards.set(key, { card, shown: "" });
        return card;
      });
      const heading = element("h2", { tabIndex: -1 }, title);
      const onclick = (): void => {
        heading.focus();
        heading.scrollIntoView();
      };
      byId("questions").append(heading, ...cards);
      byId("sections").append(element("button", { type: "button", className: "quiet", onclick }, title));
    }
    this.base.addEventListener("change", () => this.replace({ ...builtIn(this.base.value), name: lab.rules.name }));
    this.name.addEventListener("change", () => this.adopt({ ...lab.rules, name: this.name.value.trim() }));
    onClick("reset", () => this.replace(builtIn(lab.rules.base)));
    onClick("save-rules", () => {
      const { id, text } = lab.engine.ask("save", { rules: lab.rules });
      download(`${id}.toml`, text);
    });
    onFile("load-rules", 1, async (file) => {
      this.replace(lab.engine.ask("load", { name: file.name.replace(/\.toml$/i, ""), bytes: await bytesOf(file) }));
    });
    onClick("share", () => this.share());
  }

  /** Takes other rules, and offers the way back if that loses any of the user's work. */
  replace(rules: Draft): void {
    const previous = this.lab.rules;
    this.adopt(rules);
    if (Object.keys(previous.changes).length > 0 && toHash(previous) !== toHash(rules)) {
      notify("Your earlier answers have been replaced.", { label: "Bring them back", run: () => this.adopt(previous) });
    }
  }

  private adopt(rules: Draft): void {
    this.lab.adopt(rules);
    byId("link-box").hidden = true;
    this.open();
  }

  private answer({ key, inherited }: Question, value: string): void {
    this.setRule(key, value === inherited ? null : value);
  }

  /** Makes `value` the user's own rule, which is then not assumed. With `null`, the built-in's rule holds again. */
  private setRule(key: string, value: string | null): void {
    const { rules } = this.lab;
    const { [key]: _, ...others } = rules.changes;
    const assumed = (rules.assumed ?? []).filter((other) => other !== key);
    attempt(() => this.adopt({ ...rules, assumed, changes: value === null ? others : { ...others, [key]: value } }));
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
    this.base.value = rules.base;
    this.name.value = rules.name;
    this.name.placeholder = form.name;
    const except = form.base.assumed.length > 0 ? ", except for the assumed rules" : "";
    byId("base-note").textContent = `${form.base.description}. Source: ${form.base.source}${except}.`;
    for (const question of form.questions) this.showQuestion(question);
    this.showSummary();
    if (focused && document.activeElement === document.body) document.getElementById(focused)?.focus();
  }

  private showQuestion(question: Question): void {
    const { form, rules } = this.lab;
    const fault = form.fault?.key === question.key ? form.fault : null;
    const isChanged = question.key in rules.changes;
    const [place, shown] = [this.cards.get(question.key), JSON.stringify([question, fault, isChanged, form.base.name])];
    if (!place || place.shown === shown) return;
    place.shown = shown;
    const picture = element("div", { className: "picture" });
    drawInto(picture, question.picture);
    const undo = element(
      "button",
      { type: "button", className: "quiet", onclick: () => this.answer(question, question.inherited) },
      "Undo",
    );
    const confirm = element(
      "button",
      { type: "button", className: "quiet", onclick: () => this.setRule(question.key, question.value) },
      "We play it this way",
    );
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
        fault && element("p", { className: "warning" }, faultText(fault)),
      ),
    );
  }

  private showSummary(): void {
    const { form, rules } = this.lab;
    const changed = Object.keys(rules.changes).length;
    drawInto(byId("start"), form.start);
    byId("summary-title").textContent = form.name;
    byId("summary-note").textContent =
      `${changed === 0 ? "Every rule" : `You have made ${changed} ${changed === 1 ? "change" : "changes"}. Every other rule`} comes from ${form.base.name}. Read them all: your table may play some of them differently.`;
    byId("summary-fault").replaceChildren(
      form.fault ? element("p", { className: "warning" }, faultText(form.fault)) : "",
    );
    const line = ({ key, words, isAssumed }: Question): HTMLElement => {
      const jump = (): void =>
        this.cards.get(key)?.card.querySelector<HTMLElement>("input:checked, input, select")?.focus();
      const marked = isAssumed ? `${words} (assumed)` : words;
      const text = key in rules.changes ? element("strong", {}, `${marked} (your rule)`) : marked;
      return element("li", {}, element("button", { type: "button", className: "plain", onclick: jump }, text));
    };
    const stated = sectionsOf(form.questions).flatMap(([, questions]) => questions);
    byId("summary").replaceChildren(
      ...stated.filter(({ key, isStated }) => isStated || key in rules.changes).map(line),
    );
    for (const id of ["save-rules", "share"]) byId<HTMLButtonElement>(id).disabled = form.fault !== null;
  }
}
