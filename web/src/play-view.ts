// Playing a game, against a named player or a friend.

import { arrowOf } from "./cursor.js";
import { attempt, button, byId, closeNotice, counted, element, notify, onClick } from "./dom.js";
import { FRIEND, onGameFile, saveGame, title } from "./game-files.js";
import { areSameRules, type Lab, type View } from "./lab.js";
import type { GameRecord, Mistake, Position, Side } from "./protocol.js";
import { type Item, newId, type Play } from "./shelf.js";
import { say, Table } from "./table.js";
import { Thinker } from "./thinker.js";

/** Long enough to see one's own move before the reply. */
const LEAST_REPLY_MS = 600;

type Game = Item<"game">;

/** Whether there is nothing in it to keep. */
export function isBlank({ game }: Play): boolean {
  return game.moves.length === 0 && !game.tags?.length && game.fen === null;
}

export class PlayView implements View {
  private readonly opponent = byId<HTMLSelectElement>("opponent");
  private readonly side = byId<HTMLSelectElement>("side");
  private readonly table: Table;
  private readonly thinker: Thinker;
  /** The game as it was last drawn. */
  private shown: Game | undefined;
  private position!: Position;
  /** The last game that a file gave. Stepping on through the file replaces it, unless it has been played on. */
  private browsed: Game | undefined;

  constructor(private readonly lab: Lab) {
    this.table = new Table(lab.engine, (move) => {
      // A notice about the last game would cover the buttons of this one.
      closeNotice();
      this.play(move);
    });
    this.thinker = new Thinker(lab);
    const reseat = (): Promise<void> =>
      attempt(() => this.update({ opponent: this.opponent.value, side: this.side.value as Side }));
    this.opponent.addEventListener("change", reseat);
    this.side.addEventListener("change", reseat);
    for (const id of ["new-game", "play-again"]) onClick(id, () => this.begin(this.blank()));
    onClick("undo", () => this.undo());
    onClick("hint", () => this.hint());
    for (const id of ["review", "review-result"]) onClick(id, () => this.review());
    onClick("save-game", () => saveGame(lab, this.current()));
    onGameFile(lab, (game, name, isNext) => {
      const [stored, loaded] = [
        lab.shelf.get("game", this.browsed?.id),
        { ...this.blank(), game, name, opponent: FRIEND },
      ];
      const isUntouched = isNext && stored && JSON.stringify(stored) === JSON.stringify(this.browsed);
      if (isUntouched) lab.shelf.remove("game", stored.id);
      this.begin(loaded);
      this.browsed = loaded;
    });
  }

  /** A new game under the rules in hand, with the players as they sit now. */
  private blank(): Game {
    const { opponent, side } = this.shown ?? { opponent: "casual", side: "white" as const };
    const seed = crypto.getRandomValues(new Uint32Array(1))[0] ?? 1;
    return { id: newId(), name: "", game: { rules: this.lab.rules, fen: null, moves: [] }, opponent, side, seed };
  }

  /** The game in hand as the shelf has it now. One that has not begun follows the rules in hand. */
  private current(): Game {
    const { shelf, rules } = this.lab;
    const stored = shelf.get("game", shelf.chosen("game"));
    if (stored && !isBlank(stored)) return stored;
    const blank = stored ?? (this.shown && isBlank(this.shown) ? this.shown : this.blank());
    return { ...blank, game: { ...blank.game, rules } };
  }

  open(): void {
    const [before, now] = [this.shown, this.current()];
    byId("old-rules").hidden = areSameRules(now.game.rules, this.lab.rules);
    if (JSON.stringify(before) === JSON.stringify(now)) return;
    this.position = this.lab.engine.ask("position", { game: now.game });
    this.shown = now;
    this.thinker.interrupt();
    const [moves, earlier] = [now.game.moves, before?.id === now.id ? before.game.moves : undefined];
    const goesOn = earlier?.every((move, ply) => moves[ply] === move) ?? false;
    if (!goesOn) byId("mistakes").replaceChildren();
    this.table.set(now, this.position, goesOn && moves.length === (earlier?.length ?? 0) + 1);
    this.showFacts(now);
    if (!this.position.result && !this.table.isUsersTurn) attempt(() => this.awaitReply(now));
  }

  private showFacts({ name, opponent, side, game }: Game): void {
    const { result } = this.position;
    [this.opponent.value, this.side.value] = [opponent, side];
    byId("game-title").textContent = name ? `${name}, ${this.position.name}` : this.position.name;
    byId<HTMLButtonElement>("hint").disabled = !this.table.isUsersTurn;
    for (const id of ["review", "review-result"]) byId<HTMLButtonElement>(id).disabled = game.moves.length === 0;
    byId("result").hidden = !result;
    if (!result) return;
    const against = result.winner === side ? "You win!" : `The ${opponent} player wins`;
    const won = result.winner && (opponent === FRIEND ? `${title(result.winner)} wins` : against);
    byId("result-title").textContent = won ?? "A draw";
    byId("result-words").textContent = result.words;
  }

  private store(game: Game): void {
    // This refuses a game that cannot be played, before it is stored.
    this.lab.engine.ask("position", { game: game.game });
    this.lab.shelf.put("game", game);
    this.lab.shelf.choose("game", game.id);
    this.open();
  }

  /** Changes the game that is on show. If another tab has moved on, this one catches up instead. */
  private update(changes: Partial<Game>): void {
    const now = this.current();
    if (JSON.stringify(now.game) === JSON.stringify(this.shown?.game)) this.store({ ...now, ...changes });
    else this.open();
  }

  private begin(game: Game): void {
    const { shelf } = this.lab;
    const previous = shelf.get("game", shelf.chosen("game"));
    const isUnplayed = previous !== undefined && (isBlank(previous) || this.awaitsFirstMove(previous));
    const isUnfinished = previous && !isUnplayed && !this.position.result;
    this.store(game);
    if (previous && isUnplayed) shelf.remove("game", previous.id);
    const run = (): void => {
      shelf.choose("game", previous?.id ?? "");
      this.open();
    };
    if (isUnfinished) notify("The game that you were playing is on your shelf.", { label: "Go back to it", run });
  }

  /** Whether `stored` is the game on show, and only the computer has moved in it. */
  private awaitsFirstMove(stored: Game): boolean {
    const isOwn = isBlank({ ...stored, game: { ...stored.game, moves: [] } }) && stored.name === "";
    return isOwn && JSON.stringify(stored) === JSON.stringify(this.shown) && this.table.pliesToUndo() === 0;
  }

  /** The result that a file gave no longer holds for other moves. */
  private setMoves(moves: string[]): void {
    const { recorded: _, ...game }: GameRecord = (this.shown as Game).game;
    this.update({ game: { ...game, moves } });
  }

  private play(move: string): void {
    this.setMoves([...(this.shown as Game).game.moves, move]);
  }

  private undo(): void {
    if (this.table.isMidMove) {
      this.table.look();
      say("The move that you had begun is taken back.");
      return;
    }
    const plies = this.table.pliesToUndo();
    const undone = this.position.frames.slice(-plies).map(({ words }) => words);
    this.setMoves((this.shown as Game).game.moves.slice(0, -plies));
    say(`Taken back: ${undone.join(" ")} ${title(this.position.turn)} to move.`);
  }

  /** The result of `work`, unless the game has changed meanwhile. */
  private async unlessChanged<T>(work: Promise<T>): Promise<T | undefined> {
    const { shown } = this;
    const result = await work;
    return shown === this.shown ? result : undefined;
  }

  /** Lets `player` learn the rules of `game` in the background. */
  private async teach(player: string, { rules }: GameRecord): Promise<void> {
    const onProgress = (done: number, total: number): void => {
      byId("learning").hidden = false;
      byId("learning-words").textContent = `The ${player} player is practising these rules, and will then play better.`;
      byId<HTMLProgressElement>("learning-bar").value = done / Math.max(total, 1);
    };
    await this.thinker.learn(rules, player, onProgress).finally(() => {
      byId("learning").hidden = true;
    });
  }

  private async awaitReply({ game, opponent: player, seed }: Game): Promise<void> {
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_REPLY_MS));
    const [reply] =
      (await this.unlessChanged(Promise.all([this.thinker.ask("reply", { game, player, seed }), pause]))) ?? [];
    if (reply?.mustLearn) attempt(() => this.teach(player, game));
    if (reply) this.play(reply.move);
  }

  private async hint(): Promise<void> {
    const { game } = this.shown as Game;
    this.table.look();
    say("Looking for a good move.");
    const hint = await this.unlessChanged(this.thinker.ask("hint", { game }));
    if (hint) this.table.look({ ...hint, from: game.moves.length, arrows: arrowOf(hint.line[0], "better") });
  }

  private async review(): Promise<void> {
    const { game, opponent, side } = this.shown as Game;
    say("The club player is getting ready to go through the game.");
    if (!(await this.unlessChanged(this.teach("club", game).then(() => true)))) return;
    const onProgress = (done: number, total: number): void =>
      say(`The club player is going through the game: move ${Math.ceil(done / 2)} of ${Math.ceil(total / 2)}.`);
    const you = opponent === FRIEND ? null : side;
    const mistakes = await this.unlessChanged(this.thinker.ask("review", { game, you }, onProgress));
    if (!mistakes) return;
    const items = mistakes.map((mistake) => this.itemFor(mistake));
    byId("mistakes").replaceChildren(
      ...(items.length > 0 ? [element("h2", {}, "Mistakes"), element("ul", {}, ...items)] : []),
    );
    say(
      items.length > 0
        ? `The review found ${counted(items.length, "mistake")}, listed below.`
        : "No mistakes were found.",
    );
  }

  private itemFor({ ply, words, played, better }: Mistake): HTMLElement {
    const good = arrowOf(better[0], "better");
    const bad = [...arrowOf(played[0], "mistake"), ...arrowOf(played[1], "punishment")];
    const show = (line: typeof played, arrows: typeof good, key: string) => (): void => {
      this.table.look({ from: ply - 1, line, arrows, words: `${words} ${key}` });
      byId("board").scrollIntoView({ block: "start" });
    };
    const key = "The red arrow is the move, the dotted one its punishment, and the green one the better move.";
    const buttons = [
      button("Show the punishment", show(played, [...bad, ...good], key)),
      button("Show the better move", show(better, good, "")),
    ];
    return element("li", {}, element("p", {}, words), element("div", { className: "row" }, ...buttons));
  }
}
