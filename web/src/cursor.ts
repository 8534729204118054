// Which position is on show: one of the game, or one of a line that a hint or a review plays out.

import type { Arrow, Frame } from "../../src/report/board.js";

export interface Lesson {
  /** The plies of the game before the line begins. */
  from: number;
  line: Frame[];
  words: string;
  /** Drawn before the first step. */
  arrows: Arrow[];
}

export function arrowOf(frame: Frame | undefined, kind: Arrow["kind"]): Arrow[] {
  return frame ? [{ path: frame.path, huffed: frame.huffed, kind }] : [];
}

export class Cursor {
  private readonly frames: Frame[];
  readonly first: number;
  readonly last: number;
  at: number;

  constructor(
    private readonly game: Frame[],
    readonly lesson?: Lesson,
  ) {
    this.frames = lesson ? [...game.slice(0, lesson.from + 1), ...lesson.line] : game;
    [this.first, this.last] = [lesson?.from ?? 0, this.frames.length - 1];
    this.at = lesson ? this.first : this.last;
  }

  frame(ply = this.at): Frame {
    return this.frames[ply] as Frame;
  }

  goTo(ply: number): void {
    this.at = Math.max(this.first, Math.min(this.last, ply));
  }

  /** The ply of the game that is on show, unless a line has left the game. */
  get ply(): number | undefined {
    return this.lesson && this.at > this.first ? undefined : this.at;
  }

  /** Whether the game stands here, so that it can go on. */
  get isLive(): boolean {
    return this.ply === this.game.length - 1;
  }

  arrows(): Arrow[] {
    if (!this.lesson) return [];
    return this.at === this.first ? this.lesson.arrows : arrowOf(this.frames[this.at + 1], "next");
  }

  words(): string {
    const { lesson, at } = this;
    if (!lesson) return at === 0 ? "The start." : `Move ${Math.ceil(at / 2)}. ${this.frame().words}`;
    if (at === this.first) return `${lesson.words} Press Next to see it played out.`;
    return `Step ${at - this.first} of ${lesson.line.length}, which is not part of the game. ${this.frame().words}`;
  }
}
