// Plays a comparison on workers, a step at a time. Each step gives one player more games, and keeps all the earlier.

import type { Lab } from "./lab.js";
import type { Answers, TextFile, Trial } from "./protocol.js";
import { Remote } from "./remote.js";

/** With fewer, there would be no figure for skill. */
export const FIRST_GAMES = 20;
export const MOST_GAMES = 20_000;
/** A step takes about this long, or else this many times what working out its answers does. */
const STEP_MS = 1500;
const STEP_OVER_ANSWERS = 4;
/** A worker is given about this much at a time, so that none is left with a long tail. */
const CHUNK_MS = 200;
const MOST_WORKERS = 6;

export interface Listener {
  onAnswers(answers: Answers, trial: Trial): void;
  onActivity(words: string): void;
}

export class TrialRun {
  /** The worker that keeps the records and works out the answers. */
  private readonly holder: Remote;
  private workers: Remote[] = [];
  private readonly prepared = new Set<string>();
  /** By player, the time that its games have taken. */
  private readonly spent = new Map<string, number>();
  private msForAnswers = 0;

  /** `trial` has the games that the answers so far rest on. Those of a stored one are played again when needed. */
  constructor(
    private readonly lab: Lab,
    public trial: Trial,
    private open: string[],
  ) {
    this.holder = new Remote(lab.module);
  }

  /** Goes on until each of `players` has so many `games`, or with no number, until its questions are settled. */
  async play(players: string[], games: number | undefined, listener: Listener): Promise<void> {
    await this.withWorkers(async (workers) => {
      for (let step = this.nextStep(players, games); step; step = this.nextStep(players, games)) {
        const [trial, began] = [
          { ...this.trial, players: [...new Map([...this.trial.players, step])] },
          performance.now(),
        ];
        const learning = await this.reach(trial, workers, listener);
        const played = performance.now();
        this.spent.set(step[0], (this.spent.get(step[0]) ?? 0) + played - began - learning);
        const answers = await this.holder.ask("answers", { trial });
        if (workers !== this.workers) return;
        [this.trial, this.open, this.msForAnswers] = [trial, answers.open, performance.now() - played];
        listener.onAnswers(answers, trial);
      }
    });
  }

  /** A player who has not begun, or else the one who has had the least time, with its new number of games. */
  private nextStep(players: string[], limit: number | undefined): [string, number] | undefined {
    const games = new Map(this.trial.players);
    const newcomer = players.find((player) => !games.has(player));
    if (newcomer) return [newcomer, FIRST_GAMES];
    const spent = (player: string): number => this.spent.get(player) ?? 0;
    const wanting = this.trial.players.filter(
      ([player, played]) => played < (limit ?? MOST_GAMES) && (limit !== undefined || this.open.includes(player)),
    );
    const [next] = wanting.sort(([a], [b]) => spent(a) - spent(b));
    if (!next) return undefined;
    const [player, played] = next;
    const affordable = (Math.max(STEP_MS, STEP_OVER_ANSWERS * this.msForAnswers) * played) / Math.max(spent(player), 1);
    return [player, Math.min(limit ?? MOST_GAMES, played + 4 * Math.ceil(Math.min(2 * played, affordable) / 4))];
  }

  private async withWorkers<T>(work: (workers: Remote[]) => Promise<T>): Promise<T> {
    this.pause();
    // One core is left to the page.
    const count = Math.min(MOST_WORKERS, Math.max(2, navigator.hardwareConcurrency - 1));
    const workers = Array.from({ length: count }, () => new Remote(this.lab.module));
    this.workers = workers;
    return work(workers).finally(() => {
      for (const worker of workers) worker.stop();
    });
  }

  /** Plays whatever `trial` lacks. Returns how much of that time went to training. */
  private async reach(trial: Trial, workers: Remote[], { onActivity }: Pick<Listener, "onActivity">): Promise<number> {
    const [{ knowledge }, began] = [this.lab, performance.now()];
    for (const [player, [name]] of trial.players.entries()) {
      const onProgress = (done: number, total: number): void =>
        onActivity(`The ${name} player is learning the rules: ${Math.round((100 * done) / Math.max(total, 1))}%.`);
      // Each of the two rule sets has a worker.
      const prepare = (worker: Remote, variant: number): Promise<unknown> =>
        Promise.all([
          knowledge.teach(worker),
          worker.ask("prepare", { trial, variant, player }, variant === 0 ? onProgress : undefined),
          knowledge.collect(worker),
        ]);
      if (!this.prepared.has(name)) await Promise.all(workers.slice(0, 2).map(prepare));
      this.prepared.add(name);
    }
    const learning = performance.now() - began;
    onActivity("Playing. The answers sharpen as games come in.");
    const missing = await this.holder.ask("missing-games", { trial });
    const work = async (worker: Remote): Promise<void> => {
      await knowledge.teach(worker);
      for (let size = 1; missing.length > 0; ) {
        const [games, asked] = [missing.splice(0, size), performance.now()];
        const records = await worker.ask("play-games", { trial, games });
        size = Math.ceil(Math.min(4, CHUNK_MS / (performance.now() - asked + 1)) * games.length);
        await this.holder.ask("gather", { trial, records });
      }
    };
    await Promise.all(workers.map(work));
    return learning;
  }

  /** The games that the workers have in hand are dropped, and played again if it goes on. */
  pause(): void {
    for (const worker of this.workers) worker.stop();
    this.workers = [];
  }

  discard(): void {
    this.pause();
    this.holder.stop();
  }

  async files(): Promise<TextFile[]> {
    const { trial } = this;
    await this.withWorkers((workers) => this.reach(trial, workers, { onActivity: () => {} }));
    return this.holder.ask("files", { trial });
  }
}
