// A board's geometry and its lines. Squares are 100 units apart.
import { svg } from "./dom.js";

const margin = 76;

export class Grid {
  /** @param {string[]} rows @param {boolean} flipped */
  constructor(rows, flipped) {
    this.rows = rows;
    this.files = rows[0].length;
    this.ranks = rows.length;
    this.flipped = flipped;
    this.width = 100 * (this.files - 1);
    this.height = 100 * (this.ranks - 1);
    // Banqi is played inside the cells of half a board.
    this.inCells = this.ranks < 10;
  }

  get viewBox() {
    const edge = this.inCells ? margin + 10 : margin;
    return `${-edge} ${-edge} ${this.width + 2 * edge} ${this.height + 2 * edge}`;
  }

  /** @param {string} square */
  centre(square) {
    const x = 100 * (square.charCodeAt(0) - 97);
    const y = 100 * Number(square[1]);
    return this.flipped ? { x: this.width - x, y } : { x, y: this.height - y };
  }

  /** Returns the nearest square, or "" off the board. @param {{x: number, y: number}} point */
  squareAt({ x, y }) {
    const file = Math.round((this.flipped ? this.width - x : x) / 100);
    const rank = Math.round((this.flipped ? y : this.height - y) / 100);
    return file >= 0 && file < this.files && rank >= 0 && rank < this.ranks ? String.fromCharCode(97 + file) + rank : "";
  }

  /** @param {string} square */
  letterOn(square) {
    return this.rows[this.ranks - 1 - Number(square[1])][square.charCodeAt(0) - 97];
  }

  *squares() {
    for (let y = 0; y <= this.height; y += 100) {
      for (let x = 0; x <= this.width; x += 100) yield this.squareAt({ x, y });
    }
  }

  draw() {
    const inset = this.inCells ? 57 : 9;
    const group = svg("g", { "aria-hidden": true },
      svg("rect", { class: "border", x: -inset, y: -inset, width: this.width + 2 * inset, height: this.height + 2 * inset }),
      svg("path", { class: "lines", d: this.inCells ? cellLines() : riverLines() }));
    if (!this.inCells) {
      group.append(svg("text", { class: "river", x: 200, y: 471 }, "楚　河"), svg("text", { class: "river", x: 600, y: 471 }, "漢　界"));
    }
    const away = this.inCells ? 72 : 61;
    for (let x = 0; x <= this.width; x += 100) {
      group.append(svg("text", { class: "coordinate", x, y: this.height + away + 6 }, this.squareAt({ x, y: 0 })[0]));
    }
    for (let y = 0; y <= this.height; y += 100) {
      group.append(svg("text", { class: "coordinate", x: -away, y: y + 6 }, this.squareAt({ x: 0, y })[1]));
    }
    return group;
  }
}

function cellLines() {
  let path = "";
  for (let y = -50; y <= 350; y += 100) path += `M-50 ${y}h800`;
  for (let x = -50; x <= 750; x += 100) path += `M${x} -50v400`;
  return path;
}

function riverLines() {
  let path = "M0 400v100M800 400v100M300 0l200 200M500 0l-200 200M300 700l200 200M500 700l-200 200";
  for (let y = 0; y <= 900; y += 100) path += `M0 ${y}h800`;
  for (let x = 0; x <= 800; x += 100) {
    path += `M${x} 0v400M${x} 500v400`;
    if (x % 200 === 0) path += startMark(x, 300) + startMark(x, 600);
    if (x === 100 || x === 700) path += startMark(x, 200) + startMark(x, 700);
  }
  return path;
}

/** Returns the corners about a soldier's or a cannon's first square. @param {number} x @param {number} y */
function startMark(x, y) {
  const sides = [-1, 1].filter((dx) => x + dx >= 0 && x + dx <= 800);
  return sides.flatMap((dx) => [-1, 1].map((dy) => `M${x + 22 * dx} ${y + 8 * dy}h${-14 * dx}v${14 * dy}`)).join("");
}
