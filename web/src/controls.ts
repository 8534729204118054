// The inputs of one question.

import { element } from "./dom.js";
import type { Control, Question } from "./protocol.js";

type Answer = (value: string) => void;
type Of<K extends Control["kind"]> = Control & { kind: K };

function oneOf({ key, value }: Question, { options }: Of<"one" | "menu">, answer: Answer): HTMLElement[] {
  return options.map((option, index) => {
    const properties = { type: "radio", name: key, id: `${key}-${index}`, checked: option.value === value };
    const input = element("input", { ...properties, onchange: () => answer(option.value) });
    return element("label", { className: "choice" }, input, element("span", {}, option.words));
  });
}

function menu({ key, value, question }: Question, { options }: Of<"one" | "menu">, answer: Answer): HTMLElement[] {
  const items = options.map((option) => new Option(option.words, option.value, false, option.value === value));
  const select = element(
    "select",
    { id: `${key}-0`, ariaLabel: question, onchange: () => answer(select.value) },
    ...items,
  );
  return [select];
}

function someOf({ key }: Question, { options, chosen, isOrdered }: Of<"some">, answer: Answer): HTMLElement[] {
  return options.map(({ value, words, isImplied = false }, index) => {
    const place = chosen.indexOf(value);
    const toggled = place < 0 ? [...chosen, value] : chosen.filter((other) => other !== value);
    const list = isOrdered ? toggled : options.map((option) => option.value).filter((name) => toggled.includes(name));
    const onchange = (): void => answer(`[${list.map((name) => JSON.stringify(name)).join(", ")}]`);
    const state = { checked: place >= 0 || isImplied, disabled: isImplied };
    const input = element("input", { type: "checkbox", id: `${key}-${index}`, ...state, onchange });
    const why = isImplied ? ", by the answer on rows and columns under Capturing" : "";
    return element(
      "label",
      { className: "choice" },
      input,
      element("span", {}, isOrdered && place >= 0 ? `${place + 1}. ${words}` : words + why),
    );
  });
}

function whole(id: string, value: string | number, { least, most }: { least: number; most: number }): HTMLInputElement {
  return element("input", {
    type: "number",
    id,
    inputMode: "numeric",
    min: `${least}`,
    max: `${most}`,
    value: `${value}`,
  });
}

function count({ key, value, question }: Question, control: Of<"count">, answer: Answer): HTMLElement[] {
  const input = whole(`${key}-0`, value, control);
  input.ariaLabel = question;
  input.onchange = () => answer(input.value || "0");
  return [
    element(
      "div",
      { className: "row" },
      input,
      control.least === 0 && element("span", { className: "note" }, "0 is none"),
    ),
  ];
}

function size({ key }: Question, control: Of<"size">, answer: Answer): HTMLElement[] {
  const inputs = control.sides.map((side, index) => whole(`${key}-${index}`, side, control));
  const labels = inputs.map((input, index) => element("label", {}, index === 0 ? "Width " : "Height ", input));
  const onchange = (): void => {
    const [width, height] = inputs.map((input) => input.value || "0");
    answer(width === height ? `${width}` : `[${width}, ${height}]`);
  };
  return [element("div", { className: "row", onchange }, ...labels)];
}

function position({ key, question }: Question, { fen }: Of<"position">, answer: Answer): HTMLElement[] {
  const properties = {
    type: "text",
    id: `${key}-0`,
    value: fen,
    ariaLabel: question,
    placeholder: "Empty, or as W:W31-40:B1-10",
  };
  const input = element("input", {
    ...properties,
    spellcheck: false,
    onchange: () => answer(JSON.stringify(input.value.trim())),
  });
  return [
    input,
    element("p", { className: "note" }, "The side to move, then White's squares and Black's. K marks a king."),
  ];
}

export function controlsOf(question: Question, answer: Answer): HTMLElement[] {
  const { control } = question;
  switch (control.kind) {
    case "one":
      return oneOf(question, control, answer);
    case "menu":
      return menu(question, control, answer);
    case "some":
      return someOf(question, control, answer);
    case "count":
      return count(question, control, answer);
    case "size":
      return size(question, control, answer);
    case "position":
      return position(question, control, answer);
  }
}
