import { Board } from "./board.js";

/**
 * @typedef {object} Game
 * @property {string} title
 * @property {string} players
 * @property {string} result
 * @property {import("./board.js").Layout} layout
 * @property {import("./board.js").Frame[]} frames The start, and then one for each ply.
 * @property {{ score: number | null, white: boolean, words: string }[]} reports One for each ply, or none. Scores are for White.
 * @property {{ ply: number, words: string } | null} moment Where it opens, and why.
 */

const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (document.getElementById(name));
/** @type {Game[]} */
const games = JSON.parse(part("games").textContent);
const viewer = part("viewer");
const picker = /** @type {HTMLSelectElement} */ (part("viewer-game"));
const slider = /** @type {HTMLInputElement} */ (part("viewer-ply"));
const board = new Board(/** @type {SVGSVGElement} */ (viewer.querySelector("svg")));
// The controls only ever show these two, so that a browser which restores them cannot part them from the board.
let [chosen, ply] = [0, 0];

const graph = /** @type {SVGSVGElement} */ (part("viewer-scores").querySelector("svg"));
const [GRAPH_LEFT, GRAPH_WIDTH, GRAPH_MIDDLE, GRAPH_REACH, MOST_MEN] = [30, 368, 65, 55, 8];

function drawScores(/** @type {Game} */ { reports }) {
  const scores = reports.flatMap(({ score }) => (score === null ? [] : [Math.abs(score) / 100]));
  part("viewer-scores").hidden = scores.length === 0;
  // A found win would otherwise flatten all the rest.
  const men = Math.min(MOST_MEN, Math.ceil(Math.max(1, ...scores)));
  const x = (/** @type {number} */ plies) => GRAPH_LEFT + (GRAPH_WIDTH * plies) / reports.length;
  const y = (/** @type {number} */ score) => GRAPH_MIDDLE - GRAPH_REACH * Math.max(-1, Math.min(1, score / 100 / men));
  for (const side of ["white", "black"]) {
    const points = reports.flatMap(({ score, white }, index) =>
      score === null || white !== (side === "white") ? [] : [`${x(index + 1)} ${y(score)}`],
    );
    graph.querySelector(`.${side}`)?.setAttribute("d", points.length > 0 ? `M${points.join("L")}` : "");
  }
  graph.querySelector(".now")?.setAttribute("d", scores.length > 0 ? `M${x(ply)} 4V126` : "");
  const [top, , bottom] = graph.querySelectorAll("text");
  if (top && bottom) [top.textContent, bottom.textContent] = [`+${men}`, `−${men}`];
}

function show(wanted = ply) {
  const game = /** @type {Game} */ (games[chosen]);
  const plies = game.frames.length - 1;
  const before = wanted === ply + 1 && wanted <= plies ? game.frames[ply] : undefined;
  ply = Math.max(0, Math.min(plies, wanted));
  const frame = /** @type {import("./board.js").Frame} */ (game.frames[ply]);
  picker.selectedIndex = chosen;
  slider.max = String(plies);
  slider.value = String(ply);
  board.show(game.layout, frame);
  if (before) board.slide(before, frame);
  part("viewer-players").textContent = game.players;
  const place = ply > 0 ? `Ply ${ply} of ${plies}, ${frame.move}. ${frame.words}` : `The start, with ${plies} plies to come.`;
  const moment = game.moment?.ply === ply ? game.moment.words : "";
  const report = game.reports[ply - 1]?.words ?? "";
  drawScores(game);
  part("viewer-status").textContent = [place, report, moment, ply === plies ? game.result : ""].filter(Boolean).join(" ");
}

function open(/** @type {number} */ index) {
  [chosen, ply] = [index, games[index]?.moment?.ply ?? 0];
  show();
}

for (const game of games) picker.add(new Option(game.title));
picker.addEventListener("change", () => open(picker.selectedIndex));
part("viewer-start").addEventListener("click", () => show(0));
part("viewer-back").addEventListener("click", () => show(ply - 1));
part("viewer-next").addEventListener("click", () => show(ply + 1));
part("viewer-end").addEventListener("click", () => show(Number.POSITIVE_INFINITY));
slider.addEventListener("input", () => show(Number(slider.value)));
graph.addEventListener("click", (event) => {
  const { left, width } = graph.getBoundingClientRect();
  const share = (((event.clientX - left) / width) * graph.viewBox.baseVal.width - GRAPH_LEFT) / GRAPH_WIDTH;
  show(Math.round(share * Number(slider.max)));
});
addEventListener("pageshow", () => setTimeout(show));
addEventListener("keydown", (event) => {
  const step = Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft");
  const { top, bottom } = viewer.getBoundingClientRect();
  const isInSight = top < innerHeight && bottom > 0 && !viewer.closest("details:not([open])");
  const isInUse = viewer.contains(document.activeElement) || isInSight;
  if (step !== 0 && isInUse && !(event.altKey || event.metaKey || event.ctrlKey)) {
    event.preventDefault();
    show(ply + step);
  }
});
viewer.hidden = false;
open(0);
