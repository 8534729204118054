// Helpers for the page. Text always goes in as text, so no name from a link or a file can become markup.

import { Stopped } from "./remote.js";

type Child = Node | string | null | false;

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null && child !== false));
  return made;
}

export function byId<T extends Element = HTMLElement>(id: string): T {
  const found = document.querySelector<T>(`#${id}`);
  if (!found) throw new Error(`the page has no ${id}`);
  return found;
}

/** Shows a diagram or a scorecard that the engine made. */
export function drawInto(holder: HTMLElement, markup: string | null): void {
  holder.innerHTML = markup ?? "";
}

export function button(label: string, work: () => unknown, className = ""): HTMLButtonElement {
  return element("button", { type: "button", className, onclick: () => attempt(work) }, label);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function closeNotice(): void {
  byId("notice").replaceChildren();
}

export function notify(text: string, action?: { label: string; run(): void }): void {
  const act = (): void => {
    closeNotice();
    action?.run();
  };
  const buttons = [action ? button(action.label, act) : null, button("Close", closeNotice)];
  byId("notice").replaceChildren(element("div", { className: "warning" }, element("p", {}, text), ...buttons));
}

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.charAt(0).toUpperCase() + message.slice(1);
}

/** Runs `work`, and tells the user if it fails. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Stopped)) notify(messageOf(error));
  }
}

export function onClick(id: string, work: () => unknown): void {
  byId(id).addEventListener("click", () => attempt(work));
}

/** Makes the button `id` ask for a file of at most `megabytes`. */
export function onFile(id: string, megabytes: number, work: (file: File) => unknown): void {
  const input = byId<HTMLInputElement>(`${id}-file`);
  onClick(id, () => input.click());
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    input.value = "";
    attempt(() => {
      if (file && file.size > megabytes * 1e6)
        throw new Error(`${file.name} is over ${megabytes} MB, which is more than this page reads.`);
      return file && work(file);
    });
  });
}

/** The engine decodes files itself, exactly as the command line does. */
export async function bytesOf(file: File): Promise<number[]> {
  return [...new Uint8Array(await file.arrayBuffer())];
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
