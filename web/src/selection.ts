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

  /** Whether the board has changed, and not only a piece been chosen. */
  get hasBegun(): boolean {
    return this.huffed !== null || this.path.length > 1;
  }

  /** Takes a tap on `square`, which may hold a piece of the player's own. Returns whether the tap meant anything. */
  tap(square: number, isOwn: boolean): boolean {
    if (this.canStop() && this.path.at(-1) === square) {
      this.hasStopped = true;
    } else if (this.targets().includes(square)) {
      this.path.push(square);
    } else if (this.huffable().includes(square) && this.path.length < 2) {
      this.huffed = this.huffed === square ? null : square;
      this.path = [];
    } else if (isOwn) {
      this.path = this.path.at(-1) === square ? [] : [square];
    } else {
      return false;
    }
    return true;
  }

  /** What the next tap should be. `mover` is the side to move, by name. */
  prompt(mover: string): string {
    const { path, huffed } = this;
    if (this.finished().length > 0) return "Choose the square where a captured man comes back.";
    if (this.canStop()) return "Choose the next landing, or choose the piece again to stop here.";
    if (path.length > 1) return "The capture goes on: choose the next landing.";
    if (path.length === 1 && this.targets().length === 0)
      return `The piece on ${path[0]} cannot move now. Choose one in a green ring, or a square to learn why.`;
    if (path.length === 1) return `Choose where the piece on ${path[0]} goes.`;
    if (huffed !== null) return `You are huffing the piece on ${huffed}. Now make your move.`;
    const duty = this.movable().length > 0 ? "may" : "must";
    const huff = this.huffable().length > 0 ? ` You ${duty} huff first: choose the piece in a dashed ring.` : "";
    return `${mover} to move.${huff}`;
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
