// Games in and out of PDN files.

import { attempt, byId, bytesOf, counted, download, notify, onFile } from "./dom.js";
import type { Lab } from "./lab.js";
import type { GameRecord, ImportedGame, Side } from "./protocol.js";
import { Remote } from "./remote.js";
import type { Play } from "./shelf.js";

export const FRIEND = "friend";

export function title(side: Side): string {
  return side === "white" ? "White" : "Black";
}

export function saveGame(lab: Lab, { game, opponent, side }: Play): void {
  const name = (colour: Side): string => (opponent === FRIEND ? title(colour) : colour === side ? "Player" : opponent);
  download("game.pdn", lab.engine.ask("write-pdn", { game, white: name("white"), black: name("black") }));
}

/** Opens the first game of each file that is loaded, and lists them all if there are more. */
export function onGameFile(lab: Lab, open: (game: GameRecord, name: string, isNext: boolean) => void): void {
  const picker = byId<HTMLSelectElement>("imported");
  onFile("load-game", 3, async (file) => {
    // A large file takes many seconds to check.
    const remote = new Remote(lab.module);
    byId("load-game").textContent = "Reading…";
    const games = await remote.ask("read-pdn", { rules: lab.rules, bytes: await bytesOf(file) }).finally(() => {
      remote.stop();
      byId("load-game").textContent = "Load PDN";
    });
    const show = (isNext: boolean): void => {
      const { game, note, title: name } = games[picker.selectedIndex] as ImportedGame;
      if (game) open(game, name, isNext);
      if (note) notify(game ? note : `This game cannot be opened. ${note}.`);
    };
    picker.replaceChildren(...games.map((game, index) => new Option(`${index + 1}. ${game.title}`)));
    byId("imported-field").hidden = games.length < 2;
    byId("imported-count").textContent = `${file.name} has ${counted(games.length, "game")}`;
    picker.onchange = () => attempt(() => show(true));
    show(false);
  });
}
