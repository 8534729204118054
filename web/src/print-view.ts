// The rule sheet, as it will print.

import { byId, download, onClick } from "./dom.js";
import type { Lab, View } from "./lab.js";

const PAPER_WIDTH = "188mm";

export class PrintView implements View {
  private readonly frame = byId<HTMLIFrameElement>("sheet");

  constructor(private readonly lab: Lab) {
    this.frame.addEventListener("load", () => this.fit());
    addEventListener("resize", () => this.fit());
    // The browser's own Print needs the height that the sheet has on paper.
    for (const [event, width] of Object.entries({ beforeprint: PAPER_WIDTH, afterprint: "" })) {
      addEventListener(event, () => {
        this.frame.style.width = width;
        this.fit();
      });
    }
    onClick("print", () => this.frame.contentWindow?.print());
    onClick("save-sheet", () => download(`${lab.engine.ask("save", { rules: lab.rules }).id}.html`, this.frame.srcdoc));
  }

  open(): void {
    const sheet = this.lab.engine.ask("sheet", { rules: this.lab.rules });
    if (this.frame.srcdoc !== sheet) this.frame.srcdoc = sheet;
    this.fit();
  }

  private fit(): void {
    this.frame.style.height = `${this.frame.contentDocument?.body?.scrollHeight ?? 0}px`;
  }
}
