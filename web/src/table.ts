// The board with its buttons and its list of moves. It turns taps and drags into moves, and stores nothing.

import { Board, describe } from "../../src/report/board.js";
import { Cursor, type Lesson } from "./cursor.js";
import { attempt, button, byId, element, onClick } from "./dom.js";
import { enableDragging } from "./dragging.js";
import type { Engine } from "./engine.js";
import { FRIEND, title } from "./game-files.js";
import type { Position } from "./protocol.js";
import { Selection } from "./selection.js";
import type { Play } from "./shelf.js";

export function say(text: string): void {
  byId("status").textContent = text;
}

export class Table {
  private readonly board = new Board(byId<SVGSVGElement>("board"), (square) => attempt(() => this.tap(square)));
  private play!: Play;
  private position!: Position;
  private selection!: Selection;
  private cursor!: Cursor;
  /** Whether the user's last move was seen on its way already, and so need not slide. */
  private hasArrived = false;

  constructor(
    private readonly engine: Engine,
    private readonly onMove: (move: string) => void,
  ) {
    const drop = (square: number): Promise<void> => attempt(() => this.tap(square, true));
    enableDragging(this.board, (square) => this.lift(square), drop);
    const steps = {
      first: () => 0,
      previous: () => this.cursor.at - 1,
      next: () => this.cursor.at + 1,
      last: () => this.cursor.last,
    };
    for (const [id, ply] of Object.entries(steps)) onClick(id, () => this.step(ply()));
    addEventListener("keydown", (event) => {
      const ply = { ArrowLeft: steps.previous, ArrowRight: steps.next }[event.key];
      const isTaken = event.target instanceof Element && event.target.closest("input, select, #board");
      if (!ply || isTaken || event.altKey || event.metaKey || event.ctrlKey || byId("play-view").hidden) return;
      event.preventDefault();
      this.step(ply());
    });
    onClick("resume", () => this.look());
    onClick("stop-chain", () => {
      this.selection.hasStopped = true;
      this.advance();
    });
    onClick("read-board", () => say(describe(this.cursor.frame().board)));
  }

  /** With `hasMoved`, the last move is new, and slides into place. */
  set(play: Play, position: Position, hasMoved: boolean): void {
    [this.play, this.position] = [play, position];
    this.listMoves();
    this.look();
    if (hasMoved && !this.hasArrived) this.slide();
    this.hasArrived = false;
  }

  get isUsersTurn(): boolean {
    return !this.position.result && (this.play.opponent === FRIEND || this.position.turn === this.play.side);
  }

  /** Whether a move has been begun on the board, and not finished. */
  get isMidMove(): boolean {
    return this.selection.hasBegun;
  }

  /** Shows `lesson`, or else the game as it stands. */
  look(lesson?: Lesson): void {
    this.cursor = new Cursor(this.position.frames, lesson);
    this.selection = new Selection(this.position.legal);
    this.draw();
    this.narrate();
  }

  private step(ply: number): void {
    const before = this.cursor.at;
    this.cursor.goTo(ply);
    this.selection = new Selection(this.position.legal);
    this.draw();
    this.narrate();
    if (this.cursor.at === before + 1) this.slide();
  }

  private slide(): void {
    this.board.slide(this.cursor.frame(this.cursor.at - 1), this.cursor.frame());
  }

  private narrate(): void {
    const { cursor, position, play } = this;
    // A reply comes at once, so the user's own move stays in the text beside it.
    const recent = position.frames.slice(play.opponent !== FRIEND && position.turn === play.side ? -2 : -1);
    const live = [...recent.map(({ words }) => words), this.prompt()].join(" ").trim();
    say(cursor.isLive && !cursor.lesson ? live : cursor.words());
  }

  private prompt(): string {
    if (this.position.result) return "";
    if (!this.isUsersTurn) return `The ${this.play.opponent} player is thinking.`;
    return this.selection.prompt(title(this.position.turn));
  }

  private draw(): void {
    const { selection, position, cursor } = this;
    const [frame, cues] = [cursor.frame(), { flipped: this.play.side === "black", arrows: cursor.arrows() }];
    if (cursor.isLive && this.isUsersTurn) {
      const { huffed, path } = selection;
      const begun = { board: selection.applied(frame.board), path: [], taken: [], huffed, returned: null, marks: [] };
      const choices = {
        movable: path.length > 1 ? [] : selection.movable(),
        targets: selection.targets(),
        selected: path,
      };
      this.board.show(position.layout, selection.hasBegun ? { ...frame, ...begun } : frame, { ...cues, ...choices });
    } else {
      this.board.show(position.layout, frame, cues);
    }
    byId("resume").hidden = cursor.isLive;
    byId("stop-chain").hidden = !selection.canStop();
    for (const id of ["first", "previous"]) byId<HTMLButtonElement>(id).disabled = cursor.at === cursor.first;
    for (const id of ["next", "last"]) byId<HTMLButtonElement>(id).disabled = cursor.at === cursor.last;
    byId<HTMLButtonElement>("undo").disabled = this.pliesToUndo() === 0 && !selection.hasBegun;
    this.markMove();
  }

  /** Back to the user's last turn. */
  pliesToUndo(): number {
    const { play, position } = this;
    const plies = play.opponent !== FRIEND && position.turn === play.side ? 2 : 1;
    return plies <= play.game.moves.length ? plies : 0;
  }

  private listMoves(): void {
    const jump = (ply: number) => (): void => {
      this.look();
      this.step(ply);
      byId("board").scrollIntoView({ block: "nearest" });
    };
    const moves = this.play.game.moves.map((move, ply) => button(move, jump(ply + 1), "plain"));
    const pairs = moves.flatMap((move, ply) =>
      ply % 2 === 0 ? [element("li", {}, move, moves[ply + 1] ?? null)] : [],
    );
    byId("moves").replaceChildren(...pairs);
  }

  private markMove(): void {
    const list = byId("moves");
    for (const [index, move] of [...list.querySelectorAll("button")].entries()) {
      const isCurrent = index + 1 === this.cursor.ply;
      move.ariaCurrent = isCurrent ? "step" : null;
      if (isCurrent) list.scrollTop = move.offsetTop - list.clientHeight / 2;
    }
  }

  private isOwn(square: number): boolean {
    const board = this.selection.applied(this.cursor.frame().board);
    return board[square - 1]?.toLowerCase() === this.position.turn[0];
  }

  /** Chooses the piece on `square` for a drag, if it may be dragged. */
  private lift(square: number): boolean {
    if (!this.cursor.isLive || !this.isUsersTurn || !this.isOwn(square)) return false;
    const { path } = this.selection;
    if (this.selection.finished().length > 0 || (path.length > 1 && path.at(-1) !== square)) return false;
    if (path.at(-1) !== square) this.tap(square);
    return true;
  }

  private tap(square: number, isDrop = false): void {
    if (!this.cursor.isLive || !this.isUsersTurn) {
      this.look();
      return;
    }
    const { selection } = this;
    this.cursor = new Cursor(this.position.frames);
    if (selection.finished().length > 0) {
      const gift = selection.finished().find((move) => move.returned === square);
      this.hasArrived = gift !== undefined;
      if (gift) this.onMove(gift.text);
      else say("A captured man comes back on a free square of its own back row: choose one with a dot.");
      return;
    }
    const wasOnItsWay = isDrop || selection.path.length > 1;
    const isTaken = selection.tap(square, this.isOwn(square));
    const whole = isTaken ? undefined : this.explain(square);
    if (isTaken || whole) this.advance(whole, wasOnItsWay);
  }

  /** Plays `chosen`, or the move that the taps amount to. If there is none yet, asks for the next tap. */
  private advance(chosen?: string, hasArrived = true): void {
    const finished = this.selection.finished();
    const move = chosen ?? (finished.every(({ returned }) => returned === null) ? finished[0]?.text : undefined);
    if (move) {
      this.hasArrived = hasArrived;
      this.onMove(move);
    } else {
      this.draw();
      say(this.prompt());
    }
  }

  /** Says why the piece cannot go to `square`. A tap on the end of a whole chain is no fault, and gives its move. */
  private explain(square: number): string | undefined {
    const { huffed, path } = this.selection;
    if (path.length === 0) {
      say(`${this.prompt()} Choose one of the pieces in a green ring.`);
      return undefined;
    }
    const { move, reason } = this.engine.ask("refusal", { game: this.play.game, huffed, path: [...path, square] });
    if (reason) say(reason);
    return move ?? undefined;
  }
}
