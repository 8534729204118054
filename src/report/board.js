// The board of the report pages and of the browser lab. It knows no rules, and draws what it is given.
// It is JavaScript with typed comments, since a report must build with Rust alone. `diagram` draws the same shapes.

/** @typedef {{ size: [number, number], cells: [number, number][] }} Layout Each square's column and row, by its number. */
/**
 * @typedef {object} Frame A position, and the move that led to it.
 * @property {string} board A letter for each square: w, b, W, B or a dot.
 * @property {number[]} path
 * @property {number[]} taken
 * @property {number | null} huffed
 * @property {number | null} returned
 * @property {number[]} marks The pieces that may be huffed.
 * @property {string} move
 * @property {string} words
 */
/** @typedef {{ path: number[], huffed: number | null, kind: "better" | "mistake" | "punishment" | "next" }} Arrow */
/** @typedef {{ movable?: number[], targets?: number[], selected?: number[], flipped?: boolean, arrows?: Arrow[] }} Cues */

const SIDE = 40;
/** The time that a piece takes for a step, or for each jump of a chain. */
const LEG_MS = 220;
const CROWN = "M-8 5.5 L-9.5 -4.5 L-4 -0.5 L0 -7.5 L4 -0.5 L9.5 -4.5 L8 5.5 Z";
/** @type {Record<string, string>} */
const PIECES = { w: "white man", W: "white king", b: "black man", B: "black king" };
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(parent, tag, attributes) {
  const element = /** @type {SVGElement} */ (document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  parent.append(element);
  return element;
}

/**
 * @param {Element} square
 * @param {string} letter
 */
function drawPiece(square, letter) {
  const piece = shape(square, "g", { class: letter.toLowerCase() === "w" ? "piece white" : "piece black" });
  shape(piece, "circle", { class: "shadow", cy: 2, r: 15 });
  shape(piece, "circle", { class: "disc", r: 15 });
  if (letter === letter.toUpperCase()) shape(piece, "path", { class: "crown", d: CROWN });
  else shape(piece, "circle", { class: "groove", r: 9.5 });
  return piece;
}

/**
 * @param {Element} parent
 * @param {{ x: number, y: number }[]} points The middles of at least two squares.
 */
function drawArrow(parent, points) {
  const [{ x, y } = { x: 0, y: 0 }, before = { x, y }] = points.slice(-2).reverse();
  const angle = Math.atan2(y - before.y, x - before.x);
  // The shaft stops inside the head, so that the tip stays sharp.
  const neck = { x: x - 12 * Math.cos(angle), y: y - 12 * Math.sin(angle) };
  shape(parent, "polyline", { points: [...points.slice(0, -1), neck].map((point) => `${point.x},${point.y}`).join(" ") });
  shape(parent, "path", { d: "M3 0 L-13 -9 L-13 9 Z", transform: `translate(${x} ${y}) rotate(${(angle * 180) / Math.PI})` });
}

/**
 * Each mark has a shape of its own, and shows even where a piece now stands.
 * @param {Element} square
 * @param {number} number
 * @param {Frame} frame
 * @returns {string[]} The same in words.
 */
function drawMarks(square, number, frame) {
  const words = [];
  if (frame.taken.includes(number)) {
    shape(square, "path", { class: "taken-mark", d: "M-8 -8 L8 8 M8 -8 L-8 8" });
    words.push("a piece was captured here");
  }
  if (frame.huffed === number) {
    shape(square, "path", { class: "huffed-mark", d: "M-12 12 A17 17 0 1 1 12 -12 A17 17 0 1 1 -12 12 L12 -12" });
    words.push("a piece was huffed here");
  }
  if (frame.marks.includes(number)) {
    shape(square, "circle", { class: "huffable-mark", r: 17.5 });
    words.push("may be huffed");
  }
  if (frame.returned === number) {
    shape(square, "circle", { class: "badge", cx: 10, cy: 10, r: 8.5 });
    shape(square, "path", { class: "returned-mark", d: "M5 10 H15 M10 5 V15" });
    words.push("has just come back");
  }
  return words;
}

export class Board {
  /**
   * @param {SVGSVGElement} svg
   * @param {(square: number) => void} [onTap] With this, each square is a button.
   */
  constructor(svg, onTap) {
    this.svg = svg;
    this.onTap = onTap;
    /** @type {{ element: SVGElement, at: [number, number] }[]} */
    this.squares = [];
    this.laidOut = "";
    /** The letter on each square. */
    this.pieces = "";
    /** Above the squares lie the arrows, and above those the pieces that are on their way. */
    this.arrows = shape(svg, "g", { class: "overlay" });
    this.moving = shape(svg, "g", { class: "overlay" });
    svg.classList.add("board");
    svg.setAttribute("role", onTap ? "group" : "img");
  }

  /**
   * @param {Layout} layout
   * @param {Frame} frame
   * @param {Cues} [cues]
   */
  show(layout, frame, { movable = [], targets = [], selected = [], flipped = false, arrows = [] } = {}) {
    this.layOut(layout, flipped);
    this.pieces = frame.board;
    this.moving.replaceChildren();
    this.drawArrows(arrows);
    const isEverySquare = layout.cells.length === layout.size[0] * layout.size[1];
    for (const [index, { element, at }] of this.squares.entries()) {
      const [number, letter] = [index + 1, frame.board[index] ?? "."];
      const box = { x: -SIDE / 2, y: -SIDE / 2, width: SIDE, height: SIDE };
      element.replaceChildren();
      element.classList.toggle("visited", frame.path.includes(number));
      element.classList.toggle("selected", selected.includes(number));
      shape(element, "rect", { ...box, class: isEverySquare && (at[0] + at[1]) % 2 === 0 ? "field pale" : "field" });
      shape(element, "rect", { ...box, class: "tint" });
      // Beside a piece, the number shrinks into the corner that the disc leaves free.
      const place = letter === "." ? { class: "number", x: -18.5, y: -10 } : { class: "number tight", x: -19.5, y: -13.5 };
      shape(element, "text", place).textContent = String(number);
      if (letter !== ".") drawPiece(element, letter);
      const words = [`Square ${number}`, PIECES[letter] ?? "empty", ...drawMarks(element, number, frame)];
      if (movable.includes(number)) {
        shape(element, "circle", { class: "movable-ring", r: 16.5 });
        words.push("can move");
      }
      if (targets.includes(number)) {
        shape(element, "circle", { class: "target-dot", r: 6.5 });
        words.push("can be chosen next");
      }
      if (selected.includes(number)) words.push("chosen");
      shape(element, "rect", { class: "focus", x: -18, y: -18, width: 36, height: 36, rx: 3 });
      if (this.onTap) element.setAttribute("aria-label", words.join(", "));
    }
    if (!this.onTap) this.svg.setAttribute("aria-label", `The board. ${describe(frame.board)}`);
  }

  /** @param {number} square */
  middle(square) {
    const [column, row] = this.squares[square - 1]?.at ?? [0, 0];
    return { x: SIDE * (column + 0.5), y: SIDE * (row + 0.5) };
  }

  /**
   * The square at `point`, or one that it only just misses.
   * @param {{ x: number, y: number }} point
   */
  squareAt({ x, y }) {
    const distances = this.squares.map((_, index) => Math.hypot(this.middle(index + 1).x - x, this.middle(index + 1).y - y));
    const least = Math.min(...distances);
    return least < 0.75 * SIDE ? distances.indexOf(least) + 1 : undefined;
  }

  /** @param {Arrow[]} arrows */
  drawArrows(arrows) {
    this.arrows.replaceChildren();
    for (const { path, huffed, kind } of arrows) {
      const [arrow, points] = [shape(this.arrows, "g", { class: `arrow ${kind}` }), path.map((square) => this.middle(square))];
      if (points.length > 1) drawArrow(arrow, points);
      if (huffed !== null) shape(arrow, "circle", { cx: this.middle(huffed).x, cy: this.middle(huffed).y, r: 17 });
    }
  }

  /**
   * Draws a piece above the board, at `point`.
   * @param {string} letter
   * @param {{ x: number, y: number }} point
   */
  lift(letter, { x, y }) {
    const piece = drawPiece(this.moving, letter);
    piece.style.transform = `translate(${x}px, ${y}px)`;
    return piece;
  }

  /**
   * Shows the piece of `square` at `point`, in the hand of a player.
   * @param {number} square
   * @param {{ x: number, y: number }} point
   */
  carry(square, point) {
    this.moving.replaceChildren();
    this.squares[square - 1]?.element.querySelector(".piece")?.classList.add("away");
    this.lift(this.pieces[square - 1] ?? "w", point).style.transform += " scale(1.25)";
  }

  /** Puts down whatever is on its way. */
  settle() {
    this.moving.replaceChildren();
    for (const piece of this.svg.querySelectorAll(".away")) piece.classList.remove("away");
  }

  /**
   * Plays the move that led from `before` to `frame`, which is on show: a step slides, and a capture jumps.
   * @param {Frame} before
   * @param {Frame} frame
   */
  slide(before, { path, taken, huffed }) {
    const [from, to] = [path[0], path.at(-1)];
    if (!from || !to || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const duration = LEG_MS * (path.length - 1) * (taken.length > 0 ? 1.5 : 1);
    for (const square of huffed === null ? taken : [huffed, ...taken]) {
      const victim = this.lift(before.board[square - 1] ?? "b", this.middle(square));
      victim.animate({ opacity: [1, 1, 0], offset: [0, 0.7, 1] }, { duration, fill: "forwards" });
    }
    const points = path.map((square) => this.middle(square));
    const poses = points.flatMap(({ x, y }, leg) => {
      const next = points[leg + 1];
      const top = next && `translate(${(x + next.x) / 2}px, ${(y + next.y) / 2}px) scale(${taken.length > 0 ? 1.4 : 1})`;
      return [`translate(${x}px, ${y}px) scale(1)`, ...(top ? [top] : [])];
    });
    this.squares[to - 1]?.element.querySelector(".piece")?.classList.add("away");
    const mover = this.lift(before.board[from - 1] ?? "w", this.middle(to));
    mover.animate({ transform: poses }, duration).onfinish = () => mover.isConnected && this.settle();
  }

  /**
   * The squares last as long as the layout, so that the keyboard's focus stays where it is.
   * @param {Layout} layout
   * @param {boolean} flipped
   */
  layOut({ size: [width, height], cells }, flipped) {
    const key = JSON.stringify([width, height, cells, flipped]);
    if (key === this.laidOut) return;
    this.laidOut = key;
    this.svg.setAttribute("viewBox", `0 0 ${SIDE * width} ${SIDE * height}`);
    this.svg.replaceChildren();
    this.squares = cells.map(([column, row], index) => {
      /** @type {[number, number]} */
      const at = flipped ? [width - 1 - column, height - 1 - row] : [column, row];
      const transform = `translate(${SIDE * (at[0] + 0.5)} ${SIDE * (at[1] + 0.5)})`;
      const element = shape(this.svg, "g", { transform, "data-square": index + 1 });
      if (this.onTap) this.makeButton(element, index);
      return { element, at };
    });
    this.svg.append(this.arrows, this.moving);
  }

  /**
   * @param {SVGElement} element
   * @param {number} index
   */
  makeButton(element, index) {
    element.setAttribute("role", "button");
    element.tabIndex = index === 0 ? 0 : -1;
    element.addEventListener("click", () => this.onTap?.(index + 1));
    element.addEventListener("focus", () => {
      for (const square of this.squares) square.element.tabIndex = square.element === element ? 0 : -1;
    });
    element.addEventListener("keydown", (event) => {
      const heading = ARROWS[event.key];
      if (heading) this.neighbour(index, heading)?.focus();
      else if (event.key === "Enter" || event.key === " ") this.onTap?.(index + 1);
      else return;
      event.preventDefault();
    });
  }

  /**
   * The nearest square that way. Up and down go a row at a time, and zigzag where the squares do.
   * @param {number} index
   * @param {[number, number]} heading
   */
  neighbour(index, [across, down]) {
    const [column, row] = this.squares[index]?.at ?? [0, 0];
    const ahead = this.squares.filter(({ at }) => at[1] === row + down && (at[0] - column) * across >= Math.abs(across));
    const distance = (/** @type {number} */ other) => Math.abs(other - column) + (other >> 1 === column >> 1 ? 0 : 0.5);
    return ahead.sort((a, b) => distance(a.at[0]) - distance(b.at[0]))[0]?.element;
  }
}

/**
 * Where the pieces stand, in words.
 * @param {string} board
 */
export function describe(board) {
  const groups = Object.entries({ w: "White men", W: "White kings", b: "Black men", B: "Black kings" });
  const sentences = groups.map(([letter, name]) => {
    const squares = [...board].flatMap((found, index) => (found === letter ? [index + 1] : []));
    return squares.length > 0 ? `${name} on ${squares.join(", ")}.` : "";
  });
  return sentences.filter(Boolean).join(" ");
}
