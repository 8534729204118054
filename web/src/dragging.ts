// Dragging a piece with a mouse, a pen or a finger.

import type { Board } from "../../src/report/board.js";

/** A pointer that has moved fewer pixels than these is tapping. */
const LEAST_DRAG = 6;

/** `lift` says whether the piece on a square may be dragged, and `drop` hears of another square where it is let go. */
export function enableDragging(board: Board, lift: (square: number) => boolean, drop: (square: number) => void): void {
  const { svg } = board;
  let grip: { square: number; x: number; y: number; isLifted: boolean } | undefined;
  let hasDragged = false;
  const pointOf = ({ clientX, clientY }: PointerEvent): DOMPoint =>
    new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());

  svg.addEventListener("pointerdown", (event) => {
    const square = event.button === 0 ? board.squareAt(pointOf(event)) : undefined;
    grip = square ? { square, x: event.clientX, y: event.clientY, isLifted: false } : undefined;
    hasDragged = false;
  });
  // A square takes the focus only from the keyboard, so that after a tap the arrow keys step through the game.
  svg.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement || document.activeElement instanceof SVGElement)
      document.activeElement.blur();
  });
  svg.addEventListener("pointermove", (event) => {
    if (event.buttons === 0) grip = undefined;
    if (!grip || (!grip.isLifted && Math.hypot(event.clientX - grip.x, event.clientY - grip.y) < LEAST_DRAG)) return;
    if (!grip.isLifted && !lift(grip.square)) {
      grip = undefined;
      return;
    }
    if (!grip.isLifted) svg.setPointerCapture(event.pointerId);
    [grip.isLifted, hasDragged] = [true, true];
    board.carry(grip.square, pointOf(event));
  });
  const release = (event: PointerEvent): void => {
    const from = grip?.isLifted ? grip.square : undefined;
    grip = undefined;
    if (from === undefined) return;
    board.settle();
    const to = event.type === "pointerup" ? board.squareAt(pointOf(event)) : undefined;
    if (to !== undefined && to !== from) drop(to);
  };
  svg.addEventListener("pointerup", release);
  svg.addEventListener("pointercancel", release);
  svg.addEventListener("click", (event) => hasDragged && event.stopPropagation(), true);
}
