// Playing a game, against a named player or a friend.

import { Board, describe, type Frame } from "../../src/report/board.js";
import { attempt, byId, bytesOf, download, element, messageOf, notify, onClick, onFile } from "./dom.js";
import type { Lab, View } from "./lab.js";
import { toHash } from "./link.js";
import type { GameRecord, ImportedGame, OnProgress, Position, Side } from "./protocol.js";
import { Selection } from "./selection.js";
import { keep, recall } from "./storage.js";
import { Thinker } from "./thinker.js";

const FRIEND = "friend";
/** Long enough to see one's own move before the reply. */
const LEAST_REPLY_MS = 450;

const COST_NOTE = "A cost of 0.5 turns a win into a draw, or a draw into a loss. A slip in a lost game costs little.";

interface PlayState {
  game: GameRecord;
  opponent: string;
  /** The user's colour. */
  side: Side;
  seed: number;
}

function title(side: Side): string {
  return side === "white" ? "White" : "Black";
}

export class PlayView implements View {
  private readonly board = new Board(byId<SVGSVGElement>("board"), (square) => attempt(() => this.tap(square)));
  private readonly opponent = byId<HTMLSelectElement>("opponent");
  private readonly side = byId<HTMLSelectElement>("side");
  private readonly thinker: Thinker;
  private state: PlayState;
  private position!: Position;
  private selection!: Selection;
  /** The ply on show, if it is an earlier one. */
  private looking: number | null = null;
  private hinted: number[] = [];

  constructor(private readonly lab: Lab) {
    this.thinker = new Thinker(lab.module);
    const stored = recall<PlayState>("game", ({ game }) => lab.engine.ask("position", { game }));
    this.state = stored ?? {
      game: { rules: lab.rules, fen: null, moves: [] },
      opponent: "casual",
      side: "white",
      seed: 1,
    };
    const reseat = (): Promise<void> =>
      attempt(() => this.setState({ opponent: this.opponent.value, side: this.side.value as Side }));
    this.opponent.addEventListener("change", reseat);
    this.side.addEventListener("change", reseat);
    onClick("new-game", () => this.replace({ rules: lab.rules, fen: null, moves: [] }));
    onClick("stop-chain", () => this.stopChain());
    onClick("undo", () => this.undo());
    onClick("hint", () => this.hint());
    onClick("review", () => this.review());
    onClick("read-board", () => this.say(describe(this.frame().board)));
    onClick("resume", () => this.look(null));
    onClick("save-game", () => this.save());
    onFile("load-game", 3, async (file) => {
      this.offer(lab.engine.ask("read-pdn", { rules: lab.rules, bytes: await bytesOf(file) }));
    });
  }

  open(): void {
    const { game } = this.state;
    const isFresh = game.moves.length === 0 && game.fen === null;
    this.setState(isFresh ? { game: { ...game, rules: this.lab.rules } } : {});
  }

  /** Takes on `changes`, stores them, and lets the opponent move if it is to. */
  private setState(changes: Partial<PlayState>): void {
    const state = { ...this.state, ...changes };
    this.position = this.lab.engine.ask("position", { game: state.game });
    this.thinker.interrupt();
    this.state = state;
    keep("game", state);
    this.selection = new Selection(this.position.legal);
    this.opponent.value = state.opponent;
    this.side.value = state.side;
    byId("game-title").textContent = this.position.name;
    byId("old-rules").hidden = toHash(state.game.rules) === toHash(this.lab.rules);
    this.listMoves();
    this.look(null);
    if (!this.position.result && !this.isUsersTurn()) attempt(() => this.awaitReply());
  }

  private replace(game: GameRecord, changes: Partial<PlayState> = {}): void {
    const [previous, isUnfinished] = [this.state, this.state.game.moves.length > 1 && !this.position.result];
    byId("mistakes").replaceChildren();
    this.setState({ game, seed: crypto.getRandomValues(new Uint32Array(1))[0] ?? 1, ...changes });
    if (isUnfinished)
      notify("The earlier game was not finished.", { label: "Go back to it", run: () => this.setState(previous) });
  }

  private setMoves(moves: string[]): void {
    this.setState({ game: { ...this.state.game, moves } });
  }

  private play(move: string): void {
    this.setMoves([...this.state.game.moves, move]);
  }

  private isUsersTurn(): boolean {
    return this.state.opponent === FRIEND || this.position.turn === this.state.side;
  }

  private frame(): Frame {
    return this.position.frames.at(this.looking ?? -1) as Frame;
  }

  private say(text: string): void {
    byId("status").textContent = text;
  }

  private look(ply: number | null): void {
    this.looking = ply;
    this.hinted = [];
    byId("resume").hidden = ply === null;
    this.draw();
    const { frames, result } = this.position;
    this.say(
      ply === null ? [frames.at(-1)?.words, result ?? this.prompt()].join(" ") : `Ply ${ply}. ${this.frame().words}`,
    );
  }

  private prompt(): string {
    const { selection, position, state } = this;
    if (!this.isUsersTurn()) return `The ${state.opponent} player is thinking.`;
    if (selection.finished().length > 0) return "Choose the square where a captured man comes back.";
    if (selection.canStop()) return "Choose the next landing, or choose the piece again to stop here.";
    if (selection.path.length > 1) return "The capture goes on: choose the next landing.";
    if (selection.path.length === 1 && selection.targets().length === 0)
      return `The piece on ${selection.path[0]} cannot move now. Choose one in a green ring, or a square to learn why.`;
    if (selection.path.length === 1) return `Choose where the piece on ${selection.path[0]} goes.`;
    if (selection.huffed !== null) return `You are huffing the piece on ${selection.huffed}. Now make your move.`;
    const duty = selection.movable().length > 0 ? "may" : "must";
    const huff = selection.huffable().length > 0 ? ` You ${duty} huff first: choose the piece in a dashed ring.` : "";
    return `${title(position.turn)} to move.${huff}`;
  }

  private draw(): void {
    const { selection, position, state } = this;
    const [frame, flipped] = [this.frame(), state.side === "black"];
    if (this.looking !== null || !this.isUsersTurn()) {
      this.board.show(position.layout, frame, { flipped });
    } else {
      const hasBegun = selection.huffed !== null || selection.path.length > 1;
      const begun = {
        board: selection.applied(frame.board),
        path: [],
        taken: [],
        huffed: selection.huffed,
        returned: null,
        marks: [],
      };
      this.board.show(position.layout, hasBegun ? { ...frame, ...begun } : frame, {
        flipped,
        movable: selection.path.length > 1 ? [] : selection.movable(),
        targets: selection.targets(),
        selected: selection.path.length > 0 ? selection.path : this.hinted,
      });
    }
    byId("stop-chain").hidden = this.looking !== null || !selection.canStop();
    byId<HTMLButtonElement>("hint").disabled = position.result !== null || !this.isUsersTurn();
    byId<HTMLButtonElement>("undo").disabled =
      this.pliesToUndo() === 0 && selection.huffed === null && selection.path.length < 2;
    byId<HTMLButtonElement>("review").disabled = state.game.moves.length === 0;
  }

  private tap(square: number): void {
    const { selection, position } = this;
    if (this.looking !== null || position.result || !this.isUsersTurn()) {
      this.look(null);
      return;
    }
    const isOwn = this.frame().board[square - 1]?.toLowerCase() === position.turn[0];
    const gift = selection.finished().find((move) => move.returned === square);
    let move = gift?.text;
    if (selection.finished().length > 0) {
      if (!gift) {
        this.say("A captured man comes back on a free square of its own back row: choose one with a dot.");
        return;
      }
    } else if (selection.canStop() && selection.path.at(-1) === square) {
      selection.hasStopped = true;
    } else if (selection.targets().includes(square)) {
      selection.path.push(square);
    } else if (selection.huffable().includes(square) && selection.path.length < 2) {
      selection.huffed = selection.huffed === square ? null : square;
      selection.path = [];
    } else if (isOwn) {
      selection.path = selection.path.at(-1) === square ? [] : [square];
    } else {
      move = this.explain(square);
      if (!move) return;
    }
    this.advance(move);
  }

  private stopChain(): void {
    this.selection.hasStopped = true;
    this.advance();
  }

  /** Plays `chosen`, or the move that the taps amount to. If there is none yet, asks for the next tap. */
  private advance(chosen?: string): void {
    const finished = this.selection.finished();
    const move = chosen ?? (finished.every(({ returned }) => returned === null) ? finished[0]?.text : undefined);
    if (move) {
      this.play(move);
    } else {
      this.draw();
      this.say(this.prompt());
    }
  }

  /** Says why the piece cannot go to `square`. A tap on the end of a whole chain is no fault, and gives its move. */
  private explain(square: number): string | undefined {
    const { huffed, path } = this.selection;
    if (path.length === 0) {
      this.say(`${this.prompt()} Choose one of the pieces in a green ring.`);
      return undefined;
    }
    const { move, reason } = this.lab.engine.ask("refusal", {
      game: this.state.game,
      huffed,
      path: [...path, square],
    });
    if (reason) this.say(reason);
    return move ?? undefined;
  }

  /** Back to the user's last turn. */
  private pliesToUndo(): number {
    const plies = this.state.opponent !== FRIEND && this.isUsersTurn() ? 2 : 1;
    return plies <= this.state.game.moves.length ? plies : 0;
  }

  private undo(): void {
    const [{ moves }, { huffed, path }] = [this.state.game, this.selection];
    byId("mistakes").replaceChildren();
    this.setMoves(moves.slice(0, moves.length - (huffed !== null || path.length > 1 ? 0 : this.pliesToUndo())));
  }

  private progress(activity: string): OnProgress {
    return (done, total) => {
      const bar = byId<HTMLProgressElement>("thinking");
      bar.hidden = false;
      bar.value = done / Math.max(total, 1);
      if (byId("status").textContent !== activity) this.say(activity);
    };
  }

  /** The result of `work`, unless the game has changed meanwhile. */
  private async current<T>(work: Promise<T>): Promise<T | undefined> {
    const { state } = this;
    const result = await work.finally(() => {
      byId("thinking").hidden = true;
    });
    return state === this.state ? result : undefined;
  }

  private async awaitReply(): Promise<void> {
    const { game, opponent: player, seed } = this.state;
    const learning = this.progress(
      `The ${player} player is learning these rules by playing itself. It does that only once.`,
    );
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_REPLY_MS));
    const reply = await this.current(Promise.all([this.thinker.ask("reply", { game, player, seed }, learning), pause]));
    if (reply) this.play(reply[0]);
  }

  private async hint(): Promise<void> {
    this.look(null);
    this.say("Looking for a good move.");
    const hint = await this.current(this.thinker.ask("hint", { game: this.state.game }));
    if (!hint) return;
    const move = this.position.legal.find(({ text }) => text === hint.move);
    this.selection = new Selection(this.position.legal);
    this.hinted = [move?.huffed ?? 0, ...(move?.routes[0] ?? []).map((squares) => squares[0] ?? 0)];
    this.draw();
    this.say(`Try ${hint.move}. ${hint.words}`);
  }

  private async review(): Promise<void> {
    const reviewing = this.progress(
      "The club player learns these rules if it has not yet, and then goes through the game.",
    );
    const mistakes = await this.current(this.thinker.ask("review", { game: this.state.game }, reviewing));
    if (!mistakes) return;
    const items = mistakes.map(({ ply, words }) => element("li", {}, this.jumpTo(ply, words)));
    const scale = element("p", { className: "note" }, COST_NOTE);
    byId("mistakes").replaceChildren(element("h2", {}, "Mistakes"), element("ul", {}, ...items), scale);
    this.say(
      items.length > 0
        ? `Mistakes found: ${items.length}. They are listed below; choose one to see it.`
        : "No mistakes were found.",
    );
  }

  private jumpTo(ply: number, text: string): HTMLElement {
    const onclick = (): void => {
      this.look(ply);
      byId("board").scrollIntoView({ block: "nearest" });
    };
    return element("button", { type: "button", className: "plain", onclick }, text);
  }

  private listMoves(): void {
    const moves = this.state.game.moves.map((move, ply) => this.jumpTo(ply + 1, move));
    const pairs = moves.flatMap((move, ply) =>
      ply % 2 === 0 ? [element("li", {}, move, moves[ply + 1] ?? null)] : [],
    );
    byId("moves").replaceChildren(...pairs);
    byId("moves").scrollTop = byId("moves").scrollHeight;
  }

  private save(): void {
    const { game, opponent, side } = this.state;
    const name = (colour: Side): string =>
      opponent === FRIEND ? title(colour) : colour === side ? "Player" : opponent;
    download("game.pdn", this.lab.engine.ask("write-pdn", { game, white: name("white"), black: name("black") }));
  }

  /** Opens the first game of a file, and lists them all if there are more. */
  private offer(games: ImportedGame[]): void {
    const picker = byId<HTMLSelectElement>("imported");
    const open = (): void => {
      const { game, note } = games[picker.selectedIndex] as ImportedGame;
      try {
        if (game) this.replace(game, { opponent: FRIEND });
        if (note) notify(game ? note : `This game cannot be opened. ${note}.`);
      } catch (error) {
        notify(messageOf(error));
      }
    };
    picker.replaceChildren(...games.map((game) => new Option(game.title)));
    picker.hidden = games.length < 2;
    picker.onchange = open;
    open();
  }
}
