// The board: it draws a frame, and turns clicks, drags and keys into the moves that the server listed.
import { byId, showError, svg } from "./dom.js";
import { Grid } from "./grid.js";
import { colourOf, drawPiece, pieceName } from "./pieces.js";
import { word } from "./words.js";

/** @type {Record<string, number[] | undefined>} */
const arrowKeys = { ArrowLeft: [-100, 0], ArrowRight: [100, 0], ArrowUp: [0, -100], ArrowDown: [0, 100] };
const dragDistance = 18;

export class Board {
  #root = /** @type {SVGSVGElement} */ (/** @type {Element} */ (byId("board")));
  #grid = new Grid(["."], false);
  #game = "";
  #colour = "";
  /** @type {string[]} */
  #legal = [];
  /** @type {Map<string, SVGElement>} */
  #pieces = new Map();
  #marks = svg("g");
  #arrows = svg("g");
  #selected = "";
  #cursor = "e0";
  /** @type {{from: string, start: DOMPoint, moved: boolean, again: boolean} | undefined} */
  #drag;
  /** The square of a press that is not a drag. It counts on release, so that a scroll plays nothing. */
  #pressed = "";
  /** A piece that was dropped on its target needs no slide. */
  #dropped = false;
  #play;

  /** @param {(move: string) => void} play */
  constructor(play) {
    this.#play = play;
    this.#root.addEventListener("pointerdown", (event) => this.#press(event));
    this.#root.addEventListener("pointermove", (event) => this.#pull(event));
    this.#root.addEventListener("pointerup", (event) => this.#release(event));
    this.#root.addEventListener("pointercancel", (event) => this.#release(event));
    this.#root.addEventListener("keydown", (event) => this.#key(event));
    // A finger on a piece drags it, and one elsewhere scrolls the page.
    this.#root.addEventListener("touchstart", (event) => this.#drag && event.preventDefault(), { passive: false });
    // Without the focus, a mouse user's arrow keys still step through the game.
    this.#root.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** @param {string} game @param {Frame} frame @param {{flipped: boolean, animate: boolean}} how */
  show(game, frame, { flipped, animate }) {
    const before = this.#grid;
    const grid = this.#grid = new Grid(frame.rows, flipped);
    this.#game = game;
    this.#colour = frame.mover === frame.redSeat ? "red" : "black";
    this.#legal = frame.legal ?? [];
    this.#drag = undefined;
    this.#pressed = "";
    if (before.ranks !== grid.ranks) this.#cursor = "e0";
    const under = svg("g");
    const last = frame.last?.squares;
    if (last) under.append(this.#circle(last.slice(0, 2), "trail", 16), this.#circle(last.slice(2), "trail", 50));
    this.#pieces.clear();
    for (const square of grid.squares()) {
      const letter = grid.letterOn(square);
      if (letter === ".") continue;
      if (frame.check && this.#owns(square) && letter.toLowerCase() === "k") under.append(this.#circle(square, "check", 56));
      const holder = svg("g", { "data-square": square, "data-piece": letter }, drawPiece(letter, game), svg("title", {}, pieceName(letter, game)));
      holder.classList.toggle("movable", this.#legal.some((move) => move.startsWith(square)));
      place(holder, grid.centre(square));
      this.#pieces.set(square, holder);
    }
    this.#root.setAttribute("viewBox", grid.viewBox);
    this.#root.replaceChildren(grid.draw(), under, ...this.#pieces.values(), this.#arrows, this.#marks);
    this.#select("");
    if (animate && last && !this.#dropped) this.#slide(last.slice(0, 2), last.slice(2));
    this.#dropped = false;
  }

  /** @param {string[]} moves best first */
  showArrows(moves) {
    this.#arrows.replaceChildren(...moves.map((move, rank) => this.#arrow(move, rank)).toReversed());
  }

  /** @param {string} move @param {number} rank */
  #arrow(move, rank) {
    const from = this.#grid.centre(move.slice(0, 2));
    const to = this.#grid.centre(move.slice(2));
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    const half = 10 - 2.5 * rank;
    const neck = length - 3.6 * half;
    const d = length === 0
      ? `M-48 0a48 48 0 1 0 96 0a48 48 0 1 0-96 0M${half - 48} 0a1 1 0 1 1 ${96 - 2 * half} 0a1 1 0 1 1 ${2 * half - 96} 0`
      : `M28 ${-half}H${neck}v${-1.4 * half}L${length} 0L${neck} ${2.4 * half}V${half}H28Z`;
    const angle = Math.atan2(to.y - from.y, to.x - from.x) * 180 / Math.PI;
    return svg("path", { class: `arrow rank${rank}`, d, transform: `translate(${from.x} ${from.y}) rotate(${angle})` });
  }

  /** @param {string} square @param {string} kind @param {number} r */
  #circle(square, kind, r) {
    const { x, y } = this.#grid.centre(square);
    return svg("circle", { class: kind, cx: x, cy: y, r });
  }

  /** @param {string} from @param {string} to */
  #slide(from, to) {
    const holder = this.#pieces.get(to);
    if (!holder || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const [a, b] = [this.#grid.centre(from), this.#grid.centre(to)];
    const start = from === to ? "scaleX(0)" : `translate(${a.x - b.x}px, ${a.y - b.y}px)`;
    this.#arrows.before(holder);
    holder.firstElementChild?.animate({ transform: [start, "none"] }, { duration: 200, easing: "ease-out" });
  }

  /** @param {string} square */
  #select(square) {
    this.#selected = square;
    for (const [at, holder] of this.#pieces) holder.firstElementChild?.classList.toggle("selected", at === square);
    const targets = this.#legal.filter((move) => move.slice(0, 2) === square).map((move) => move.slice(2));
    const { x, y } = this.#grid.centre(this.#cursor);
    this.#marks.replaceChildren(
      ...targets.map((to) => this.#pieces.has(to) ? this.#circle(to, "target capture", 46) : this.#circle(to, "target", 14)),
      svg("rect", { class: "cursor", x: x - 49, y: y - 49, width: 98, height: 98, rx: 14 }));
  }

  /** Reports whether a square has a piece of the side to move. @param {string} square */
  #owns(square) {
    return square !== "" && this.#grid.letterOn(square) !== "." && colourOf(this.#grid.letterOn(square), this.#game) === this.#colour;
  }

  /** Flips or selects a piece, or moves the selected one. @param {string} square */
  #pick(square) {
    if (this.#legal.length === 0) return;
    if (this.#legal.includes(square + square)) this.#send(square + square);
    else if (this.#owns(square)) this.#select(square);
    else if (this.#selected) this.#send(this.#selected + square);
    else if (this.#pieces.has(square)) showError(word("notYours", word(this.#colour)));
  }

  /** An illegal move is sent too, so that the server says why it is refused. @param {string} move */
  #send(move) {
    this.#legal = [];
    this.#select("");
    this.#play(move);
  }

  /** @param {PointerEvent} event */
  #point(event) {
    return new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#root.getScreenCTM()?.inverse());
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0 || this.#drag) return;
    const start = this.#point(event);
    const from = this.#grid.squareAt(start);
    if (this.#legal.length === 0 || !this.#owns(from)) {
      this.#pressed = from;
      return;
    }
    this.#drag = { from, start, moved: false, again: from === this.#selected };
    this.#select(from);
    this.#root.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #pull(event) {
    const drag = this.#drag;
    const holder = drag && this.#pieces.get(drag.from);
    if (!holder) return;
    const point = this.#point(event);
    if (!drag.moved && Math.hypot(point.x - drag.start.x, point.y - drag.start.y) > dragDistance) {
      drag.moved = true;
      this.#root.append(holder);
    }
    if (drag.moved) place(holder, point);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const drag = this.#drag;
    const holder = drag && this.#pieces.get(drag.from);
    this.#drag = undefined;
    const to = event.type === "pointerup" ? this.#grid.squareAt(this.#point(event)) : "";
    const tapped = to !== "" && to === this.#pressed;
    this.#pressed = "";
    if (tapped) this.#pick(to);
    if (!holder) return;
    this.#dropped = this.#legal.includes(drag.from + to);
    place(holder, this.#grid.centre(this.#dropped ? to : drag.from));
    // A piece that is dropped on a covered one does not flip it.
    if (to && !this.#owns(to)) this.#send(drag.from + to);
    else if (drag.again && !drag.moved) this.#select("");
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const step = arrowKeys[event.key];
    if (step) {
      const { x, y } = this.#grid.centre(this.#cursor);
      this.#cursor = this.#grid.squareAt({ x: x + step[0], y: y + step[1] }) || this.#cursor;
      this.#select(this.#selected);
      byId("spoken").textContent = `${this.#cursor}, ${pieceName(this.#grid.letterOn(this.#cursor), this.#game)}`;
    } else if (event.key === "Enter" || event.key === " ") this.#pick(this.#cursor);
    else if (event.key === "Escape") this.#select("");
    else return;
    event.preventDefault();
  }
}

/** @param {SVGElement} holder @param {{x: number, y: number}} point */
function place(holder, { x, y }) {
  holder.setAttribute("transform", `translate(${x} ${y})`);
}
