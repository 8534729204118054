// Comparing the rules in hand with others.

import { attempt, button, byId, counted, download, drawInto, element, onClick } from "./dom.js";
import { areSameRules, builtIn, type Lab, type View } from "./lab.js";
import type { Answers, Draft, TextFile, Trial } from "./protocol.js";
import { type Item, newId } from "./shelf.js";
import { FIRST_GAMES, MOST_GAMES, TrialRun } from "./trial-run.js";
import { onVariantFile } from "./variant-files.js";

const MOST_SEED = 2 ** 32 - 1;

/** The whole number in `input`, brought within its limits and shown there. Nothing if it is empty. */
function settle(input: HTMLInputElement, least: number, most: number, step: number): number | undefined {
  const value = Math.min(most, Math.max(least, step * Math.ceil(input.valueAsNumber / step)));
  input.value = Number.isNaN(value) ? "" : `${value}`;
  return Number.isNaN(value) ? undefined : value;
}

function saving(files: TextFile[], verb: string): HTMLElement[] {
  return files.map(({ name, text }) => button(verb + name, () => download(name, text)));
}

export class CompareView implements View {
  private readonly against = byId<HTMLSelectElement>("against");
  private readonly own = element("optgroup", { label: "On your shelf" });
  private readonly players = [...byId("players").querySelectorAll("input")];
  private readonly games = byId<HTMLInputElement>("games");
  private readonly seed = byId<HTMLInputElement>("seed");
  /** What the form was last set for: the rules in hand, and their comparison if they have one. */
  private setFor = "";
  /** The games of one comparison on the shelf. */
  private run: { id: string; games: TrialRun } | undefined;
  /** Stands for the spell of play that is under way, if one is. */
  private spell: object | undefined;

  constructor(private readonly lab: Lab) {
    this.against.append(this.own, ...lab.builtInOptions());
    onVariantFile(lab, "load-baseline", (rules) => this.setBaseline(rules));
    byId("trial").addEventListener("submit", (event) => {
      event.preventDefault();
      attempt(() => (this.spell ? this.stop("Stopped.") : this.start()));
    });
    onClick("prepare-files", () => this.offerFiles());
  }

  /** The comparison in hand, if it is one of the rules in hand. */
  private current(): Item<"comparison"> | undefined {
    const stored = this.lab.shelf.get("comparison", this.lab.shelf.chosen("comparison"));
    return stored && areSameRules(stored.trial.rules, this.lab.rules) ? stored : undefined;
  }

  open(): void {
    const [{ rules, form, shelf }, stored] = [this.lab, this.current()];
    const isRunning =
      this.run && this.run.id === shelf.chosen("comparison") && areSameRules(this.run.games.trial.rules, rules);
    if (this.run && !isRunning) this.dropRun();
    byId("compare-title").textContent = `${form.name}: what do these rules change?`;
    this.listBaselines();
    this.show();
    const subject = JSON.stringify([rules, shelf.chosen("comparison")]);
    if (subject === this.setFor || isRunning) return;
    this.setFor = subject;
    const usual =
      Object.keys(rules.changes).length > 0 ? rules.base : rules.base === "international" ? "killer" : "international";
    this.setBaseline(stored?.trial.baseline ?? builtIn(usual));
    if (!stored) return;
    this.seed.value = `${stored.trial.seed}`;
    for (const box of this.players) box.checked = stored.trial.players.some(([player]) => player === box.value);
  }

  private listBaselines(): void {
    const chosen = this.against.value;
    this.own.replaceChildren(...this.lab.ownOptions());
    this.own.hidden = this.own.children.length === 0;
    this.against.value = chosen;
    if (!this.against.value) this.against.value = "international";
  }

  private setBaseline(rules: Draft): void {
    const id = this.lab.shelve(rules);
    this.listBaselines();
    this.against.value = this.lab.shelf.get("rules", id) ? id : rules.base;
  }

  /** The run of the comparison in hand if the form asks for more of it, and otherwise a new one. */
  private runFor(players: string[], games: number | undefined): { id: string; games: TrialRun } {
    const { shelf, rules } = this.lab;
    const baseline = shelf.get("rules", this.against.value)?.rules ?? builtIn(this.against.value);
    const [seed, stored] = [settle(this.seed, 0, MOST_SEED, 1) ?? 1, this.current()];
    const isBeginning = ([name, played]: [string, number], place: number): boolean =>
      name === players[place] && played <= (games ?? MOST_GAMES);
    const goesOn =
      stored?.trial.seed === seed &&
      areSameRules(stored.trial.baseline, baseline) &&
      stored.trial.players.every(isBeginning);
    if (goesOn) return this.runOf(stored);
    this.dropRun();
    return { id: newId(), games: new TrialRun(this.lab, { rules, baseline, seed, players: [] }, []) };
  }

  private runOf({ id, trial, answers }: Item<"comparison">): { id: string; games: TrialRun } {
    if (this.run?.id === id && JSON.stringify(this.run.games.trial) === JSON.stringify(trial)) return this.run;
    this.dropRun();
    return { id, games: new TrialRun(this.lab, trial, answers.open) };
  }

  private dropRun(): void {
    this.run?.games.discard();
    this.run = undefined;
    this.setSpell(undefined, "");
  }

  private async start(): Promise<void> {
    const players = this.players.filter((box) => box.checked).map((box) => box.value);
    if (players.length === 0) throw new Error("Choose at least one kind of player.");
    const games = settle(this.games, FIRST_GAMES, MOST_GAMES, 2);
    const [{ shelf }, run, spell] = [this.lab, this.runFor(players, games), {}];
    this.run = run;
    shelf.choose("comparison", run.id);
    this.setSpell(spell, "Playing the first games.");
    this.show();
    const onAnswers = (answers: Answers, trial: Trial): void => {
      const name = shelf.get("comparison", run.id)?.name ?? answers.title;
      shelf.put("comparison", { id: run.id, name, trial, answers });
      this.show();
    };
    const onActivity = (words: string): void => {
      if (this.spell === spell && byId("compare-status").textContent !== words)
        byId("compare-status").textContent = words;
    };
    let ending = "";
    try {
      await run.games.play(players, games, { onAnswers, onActivity });
      ending = this.current()?.answers.open.length === 0 ? "Every question has its answer." : "Finished.";
    } finally {
      if (this.spell === spell) this.stop(ending);
    }
  }

  private stop(why: string): void {
    this.run?.games.pause();
    this.setSpell(undefined, why);
  }

  private setSpell(spell: object | undefined, status: string): void {
    this.spell = spell;
    byId("go").textContent = spell ? "Stop" : "Compare";
    byId("comparing").hidden = !spell;
    byId("compare-status").textContent = status;
    byId("keep").hidden = Boolean(spell);
    byId("files").replaceChildren();
  }

  private show(): void {
    const stored = this.current();
    byId("findings").hidden = !stored;
    if (!stored) return;
    const { trial, answers } = stored;
    const sizes = trial.players.map(([player, games]) => `${counted(games, "game")} for ${player}`).join(", ");
    byId("findings-title").textContent = answers.title;
    drawInto(byId("answers"), answers.scorecard);
    byId("changes").textContent = answers.changes;
    byId("caveat").textContent = [
      `Under each rule set: ${sizes}, and more to measure skill.`,
      ...answers.warnings,
    ].join(" ");
    const { files, same, usual } = this.lab.engine.ask("commands", { trial });
    byId("command-files").replaceChildren(...saving(files, "Save "));
    byId("same-command").textContent = same.join("\n");
    byId("longer-command").textContent = usual;
  }

  private async offerFiles(): Promise<void> {
    const stored = this.current();
    if (!stored) return;
    const run = this.runOf(stored);
    this.run = run;
    byId("files").replaceChildren(
      "Making the tables and the report. The games of an earlier visit are played again first.",
    );
    const files = await run.games.files();
    if (!this.spell && run === this.run) byId("files").replaceChildren(...saving(files, ""));
  }
}
