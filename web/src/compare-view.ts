// Comparing the rules in hand with others.

import { attempt, byId, bytesOf, download, element, onClick, onFile } from "./dom.js";
import { builtIn, type Lab, type View } from "./lab.js";
import type { Answers, Draft, TextFile, Trial } from "./protocol.js";
import { MOST_GAMES, TrialRun } from "./trial-run.js";

const FROM_FILE = "file";

export class CompareView implements View {
  private readonly against = byId<HTMLSelectElement>("against");
  private readonly player = byId<HTMLSelectElement>("player");
  private readonly games = byId<HTMLInputElement>("games");
  private readonly seed = byId<HTMLInputElement>("seed");
  private loaded: Draft | undefined;
  private hasChosen = false;
  private run: TrialRun | undefined;
  /** Stands for the spell of play that is under way, if one is. */
  private spell: object | undefined;

  constructor(private readonly lab: Lab) {
    lab.listGames(this.against);
    this.against.addEventListener("change", () => {
      this.hasChosen = true;
    });
    onFile("load-baseline", 1, async (file) => {
      this.loaded = lab.engine.ask("load", { name: file.name.replace(/\.toml$/i, ""), bytes: await bytesOf(file) });
      this.against.querySelector(`[value=${FROM_FILE}]`)?.remove();
      this.against.prepend(new Option(file.name, FROM_FILE, true, true));
      this.hasChosen = true;
    });
    byId("trial").addEventListener("submit", (event) => {
      event.preventDefault();
      attempt(() => (this.spell ? this.stop("Stopped.") : this.start()));
    });
    onClick("prepare-files", () => this.offerFiles());
  }

  open(): void {
    const { rules, form } = this.lab;
    byId("compare-title").textContent = `${form.name}: what do these rules change?`;
    if (this.hasChosen) return;
    const usual = rules.base === "international" ? "killer" : "international";
    this.against.value = Object.keys(rules.changes).length > 0 ? rules.base : usual;
  }

  private async start(): Promise<void> {
    const baseline = this.against.value === FROM_FILE && this.loaded ? this.loaded : builtIn(this.against.value);
    const trial = {
      rules: this.lab.rules,
      baseline,
      player: this.player.value,
      games: 0,
      seed: Number(this.seed.value),
    };
    const asked = Number(this.games.value) || undefined;
    const isSame = this.run && JSON.stringify({ ...this.run.trial, games: 0 }) === JSON.stringify(trial);
    if (!this.run || !isSame || this.run.trial.games >= (asked ?? MOST_GAMES)) {
      this.run?.discard();
      this.run = new TrialRun(this.lab.module, trial);
      byId("findings").hidden = true;
    }
    const [run, spell] = [this.run, {}];
    this.setSpell(spell, "Playing the first games.");
    let ending = "";
    try {
      await run.play(asked ?? MOST_GAMES, (answers) => {
        this.show(answers, run.trial);
        ending = answers.isSettled ? "Every question is settled." : "Finished.";
        return asked !== undefined || !answers.isSettled;
      });
    } finally {
      if (this.spell === spell) this.stop(ending);
    }
  }

  private stop(why: string): void {
    this.run?.pause();
    const games = this.run?.trial.games;
    this.setSpell(
      undefined,
      games ? `${why} ${games.toLocaleString("en")} games each, and more to measure skill.` : why,
    );
  }

  private setSpell(spell: object | undefined, status: string): void {
    this.spell = spell;
    byId("go").textContent = spell ? "Stop" : "Compare";
    byId("comparing").hidden = !spell;
    byId("compare-status").textContent = status;
    byId("games-so-far").textContent = "";
    byId("keep").hidden = Boolean(spell);
    byId("files").replaceChildren();
  }

  private show({ title, changes, answers, table, caveat, warnings }: Answers, trial: Trial): void {
    const [headings = [], ...rows] = table;
    const cell = (text: string, column: number): HTMLElement => {
      const made = element("td", {}, text);
      made.dataset.label = headings[column];
      return made;
    };
    byId("findings").hidden = false;
    byId("compare-status").textContent = "Playing. The answers sharpen as games come in.";
    byId("games-so-far").textContent = `${trial.games.toLocaleString("en")} games each so far.`;
    byId("findings-title").textContent = title;
    byId("changes").textContent = changes;
    byId("answers").replaceChildren(
      ...answers.map(([question, answer]) => element("li", {}, element("strong", {}, question), ` ${answer}`)),
    );
    byId("figures").replaceChildren(
      element("thead", {}, element("tr", {}, ...headings.map((heading) => element("th", {}, heading)))),
      element("tbody", {}, ...rows.map((row) => element("tr", {}, ...row.map(cell)))),
    );
    byId("caveat").textContent = [caveat, ...warnings].join(" ");
    this.showCommands(trial);
  }

  /** The name of `rules` on a command line, and their file if they need one. */
  private reference(rules: Draft): { name: string; text?: string } {
    const { id, text } = this.lab.engine.ask("save", { rules });
    return id === rules.base ? { name: id } : { name: `${id}.toml`, text };
  }

  private showCommands({ rules, baseline, player, games, seed }: Trial): void {
    const start = `draughtslab compare ${this.reference(rules).name} --against ${this.reference(baseline).name}`;
    const files = [rules, baseline].map((draft) => this.reference(draft)).filter(({ text }) => text !== undefined);
    const save = ({ name, text = "" }: { name: string; text?: string }): HTMLElement =>
      element("button", { type: "button", onclick: () => download(name, text) }, `Save ${name}`);
    byId("command-files").replaceChildren(...files.map(save));
    const who = Number.isNaN(Number(player)) ? "--players" : "--levels";
    byId("same-command").textContent = `${start} ${who} ${player} --games ${games} --seed ${seed}`;
    byId("longer-command").textContent = `${start} --players club --time 10m`;
  }

  private async offerFiles(): Promise<void> {
    const { run } = this;
    if (!run) return;
    byId("files").replaceChildren("Making the tables and the report.");
    const files = await run.files();
    if (this.spell || run !== this.run) return;
    const button = ({ name, text }: TextFile): HTMLElement =>
      element("button", { type: "button", onclick: () => download(name, text) }, name);
    byId("files").replaceChildren(...files.map(button));
  }
}
