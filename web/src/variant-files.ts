// Loading a variant file, and then each file that it extends.

import { byId, bytesOf, closeNotice, notify, onFile } from "./dom.js";
import type { Lab } from "./lab.js";
import type { Draft, Upload } from "./protocol.js";

/** Makes the button `id` load a variant file, and hands its rules to `use`. */
export function onVariantFile(lab: Lab, id: string, use: (rules: Draft) => void): void {
  /** The files that wait for the one which the last of them extends. */
  let heirs: Upload[] = [];
  let wanted = "";
  byId(id).addEventListener("click", () => {
    heirs = [];
  });
  onFile(id, 1, async (file) => {
    const files = [...heirs, { name: file.name, bytes: await bytesOf(file) }];
    const isAnother = heirs.length > 0 && file.name !== wanted;
    const loaded = lab.engine.ask("load", { files });
    if ("needs" in loaded) {
      [heirs, wanted] = [files, loaded.needs.split(/[\\/]/).at(-1) ?? ""];
      const choose = { label: `Choose ${wanted}`, run: () => byId(`${id}-file`).click() };
      notify(`${file.name} builds on the rules in ${wanted}, so the lab needs that file too.`, choose);
      return;
    }
    heirs = [];
    closeNotice();
    use(loaded.rules);
    if (isAnother) notify(`${file.name} was taken in place of ${wanted}.`);
  });
}
