// Plays a comparison on workers, at one size after another. Each size has the games of the last, and more.

import type { Answers, TextFile, Trial } from "./protocol.js";
import { Remote } from "./remote.js";

const FIRST_GAMES = 16;
export const MOST_GAMES = 20_000;
/** A step takes about this long, or else this many times what working out its answers does. */
const STEP_MS = 1500;
const STEP_OVER_ANSWERS = 4;
/** A worker is given about this much at a time, so that none is left with a long tail. */
const CHUNK_MS = 200;
const MOST_PLAYERS = 6;

export class TrialRun {
  /** The worker that keeps the records and works out the answers. */
  private readonly holder: Remote;
  private players: Remote[] = [];
  /** All the games that have been played, those for skill among them. */
  private played = 0;
  private msAGame = CHUNK_MS;
  private msForAnswers = 0;

  /** `trial.games` is the size that the answers so far rest on. */
  constructor(
    private readonly module: ArrayBuffer,
    public trial: Trial,
  ) {
    this.holder = new Remote(module);
  }

  /** Goes on until `onAnswers` returns false, there are `limit` games, or it is stopped. */
  async play(limit: number, onAnswers: (answers: Answers) => boolean): Promise<void> {
    // One core is left to the page.
    const count = Math.min(MOST_PLAYERS, Math.max(2, navigator.hardwareConcurrency - 1));
    const players = Array.from({ length: count }, () => new Remote(this.module));
    this.players = players;
    try {
      for (let goesOn = true; goesOn && this.trial.games < limit; ) {
        const trial = { ...this.trial, games: Math.min(limit, this.nextSize()) };
        await this.playAll(trial, await this.holder.ask("missing-games", { trial }), players);
        const began = performance.now();
        const answers = await this.holder.ask("answers", { trial });
        if (players !== this.players) return;
        [this.trial, this.msForAnswers] = [trial, performance.now() - began];
        goesOn = onAnswers(answers);
      }
    } finally {
      for (const player of players) player.stop();
    }
  }

  private nextSize(): number {
    const { games } = this.trial;
    if (games === 0) return FIRST_GAMES;
    const affordable = (Math.max(STEP_MS, STEP_OVER_ANSWERS * this.msForAnswers) * this.players.length) / this.msAGame;
    const more = Math.min(2 * games, (affordable * games) / this.played);
    return games + 4 * Math.ceil(more / 4);
  }

  private async playAll(trial: Trial, missing: number[], players: Remote[]): Promise<void> {
    const work = async (player: Remote): Promise<void> => {
      while (missing.length > 0) {
        const [games, began] = [missing.splice(0, 1 + Math.floor(CHUNK_MS / this.msAGame)), performance.now()];
        const records = await player.ask("play-games", { trial, games });
        this.msAGame = 0.7 * this.msAGame + (0.3 * (performance.now() - began + 1)) / games.length;
        this.played = await this.holder.ask("gather", { trial, records });
      }
    };
    await Promise.all(players.map(work));
  }

  /** The games that the workers have in hand are dropped, and played again if it goes on. */
  pause(): void {
    for (const player of this.players) player.stop();
    this.players = [];
  }

  discard(): void {
    this.pause();
    this.holder.stop();
  }

  files(): Promise<TextFile[]> {
    return this.holder.ask("files", { trial: this.trial });
  }
}
