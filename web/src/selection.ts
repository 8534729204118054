// A move while it is being tapped: a huff, the piece, each landing, and a square for a returned man.

import type { LegalMove } from "./protocol.js";

function unique(squares: (number | null | undefined)[]): number[] {
  return [...new Set(squares.filter((square) => typeof square === "number"))];
}

export class Selection {
  huffed: number | null = null;
  path: number[] = [];
  /** Whether the player has chosen to end a chain that could go on. */
  hasStopped = false;

  constructor(private readonly legal: LegalMove[]) {}

  /** Each move that agrees with the taps so far, with one of its routes. */
  private ways(): { move: LegalMove; route: number[][] }[] {
    const moves = this.legal.filter((move) => move.huffed === this.huffed);
    const ways = moves.flatMap((move) => move.routes.map((route) => ({ move, route })));
    return ways.filter(({ route }) => this.path.every((square, place) => route[place]?.includes(square)));
  }

  /** The enemy pieces that may be huffed. */
  huffable(): number[] {
    return unique(this.legal.map((move) => move.huffed));
  }

  movable(): number[] {
    return unique(this.legal.filter((move) => move.huffed === this.huffed).map((move) => move.routes[0]?.[0]?.[0]));
  }

  private nextLandings(): number[] {
    return this.hasStopped ? [] : this.ways().flatMap(({ route }) => route[this.path.length] ?? []);
  }

  /** Whether the chain may either end here or go on, so that the player has to say which. */
  canStop(): boolean {
    return this.nextLandings().length > 0 && this.ways().some(({ route }) => route.length === this.path.length);
  }

  /** The moves that the taps amount to. They differ only in where a man comes back. */
  finished(): LegalMove[] {
    if (this.canStop()) return [];
    const alone = this.legal.filter((move) => move.huffed === this.huffed && move.routes.length === 0);
    const whole = this.ways().filter(({ route }) => route.length === this.path.length);
    return [...new Set([...alone, ...whole.map(({ move }) => move)])];
  }

  /** Where the next tap may go, once a piece is chosen. */
  targets(): number[] {
    if (this.path.length === 0) return [];
    return unique([...this.nextLandings(), ...this.finished().map((move) => move.returned)]);
  }

  /** `board` with the huffed piece gone, and the chosen one where it has got to. */
  applied(board: string): string {
    const letters = [...board];
    const [from, at] = [this.path[0], this.path.at(-1)];
    if (this.huffed !== null) letters[this.huffed - 1] = ".";
    if (from && at && from !== at) [letters[at - 1], letters[from - 1]] = [letters[from - 1] ?? ".", "."];
    return letters.join("");
  }
}
