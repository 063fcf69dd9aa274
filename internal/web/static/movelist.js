// The move list: the main line in two columns, with its variations between the rows.
import { dictionary } from "./dictionary.js";
import { byId, html } from "./dom.js";
import { pieceSign } from "./pieces.js";
import { seatColour } from "./players.js";
import { language, percent, word } from "./words.js";

export const markSigns = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** The codes of PGN that have a well-known sign. @type {Record<string, string | undefined>} */
const codeSigns = { $1: "!", $2: "?", $3: "!!", $4: "??", $5: "!?", $6: "?!", $7: "□", $10: "=", $13: "∞", $14: "+=", $15: "=+", $16: "±", $17: "∓", $18: "+−", $19: "−+", $146: "N" };

/** @param {MoveName} move */
export function moveText(move) {
  const from = move.squares.slice(0, 2);
  return from === move.squares.slice(2) ? word("flipAt", from) : move[language];
}

/** Names a move with the covered pieces that it turned over or took, and its author's signs. @param {PlyName} ply @param {string} game */
export function plyText(ply, game) {
  const { revealed = "", captured, signs = [] } = ply;
  const shown = Array.from(revealed, (letter, i) => (i === revealed.length - 1 && letter === captured ? " ×" : " ") + pieceSign(letter, game));
  if (captured?.toLowerCase() === "x") shown.push(` ×${word("unseen")}`);
  return moveText(ply) + shown.join("") + signs.map((sign) => codeSigns[sign] ?? sign).map((sign, i) => i === 0 && /^[!?]/.test(sign) ? sign : ` ${sign}`).join("");
}

/** One drawing of a tree. */
class Outline {
  /** The button of the move that led to the board. @type {HTMLElement | undefined} */
  current;

  /** @param {View} view @param {number} ply @param {(path: number[]) => void} select */
  constructor(view, ply, select) {
    this.view = view;
    this.ply = ply;
    this.select = select;
  }

  /** @param {number} before the plies before a move */
  #numbering(before) {
    const plies = before + this.view.frames[0].mover;
    return { number: this.view.firstMove + Math.floor(plies / 2), seat: plies % 2 };
  }

  /** @param {OutlinedPly} ply @param {number[]} path */
  #button(ply, path) {
    const { view } = this;
    const inView = path.every((choice, i) => view.path[i] === choice);
    const current = inView && path.length === this.ply;
    const colour = seatColour(view.frames[view.frames.length - 1], this.#numbering(path.length - 1).seat);
    const button = html("button", { class: colour, "aria-current": current, tabindex: current ? 0 : -1 }, plyText(ply, view.game), ply.folded ? " …" : "");
    // A review that is under way has marks that the tree lacks.
    const mark = inView ? view.frames[path.length].review?.mark : ply.mark;
    if (mark) button.append(html("b", { class: `mark ${mark}`, title: word(mark) }, markSigns[mark]));
    button.onclick = () => this.select(path);
    if (current) this.current = button;
    return button;
  }

  /** @param {OutlinedPly} ply @param {number[]} before the path to the position before it @returns {HTMLElement[]} */
  #variations({ variations = [] }, before) {
    return variations.map((line, i) => {
      const block = html("div", { class: "variation" });
      let [path, interrupted] = [before, true];
      for (const ply of line) {
        const { number, seat } = this.#numbering(path.length);
        const inner = this.#variations(ply, path);
        path = [...path, path === before ? i + 1 : 0];
        const move = html("span", { class: "numbered" }, seat === 0 || interrupted ? `${number}${seat === 0 ? "." : "…"}` : "", this.#button(ply, path));
        block.append(...aside(ply.preface), move, " ", ...aside(ply.comment), ...aside(ply.result), ...inner);
        interrupted = inner.length > 0 || ply.comment !== undefined;
      }
      return block;
    });
  }

  rows() {
    /** @type {HTMLElement[]} */
    const rows = [];
    let interrupted = true;
    this.view.tree.forEach((ply, before) => {
      const { number, seat } = this.#numbering(before);
      const path = Array.from({ length: before }, () => 0);
      if (seat === 0 || interrupted) rows.push(html("li", {}, html("span", { class: "number" }, `${number}.`), seat === 0 ? "" : html("span")));
      rows.at(-1)?.append(this.#button(ply, [...path, 0]));
      const below = [...aside(ply.preface), ...aside(ply.comment), ...aside(ply.result), ...this.#variations(ply, path)];
      interrupted = below.length > 0;
      if (interrupted) rows.push(html("li", { class: "below" }, ...below));
    });
    return rows;
  }
}

/** The comment that marks a review's line is stored in English. @param {string | undefined} text */
const aside = (text) => text ? [html("span", {}, `${text === dictionary.betterLine[0] ? word("betterLine") : text} `)] : [];

/** @param {View} view @param {number} ply @param {(path: number[]) => void} select */
export function showMoves(view, ply, select) {
  const list = byId("moves");
  const [place, scrolled] = [`${view.id} ${view.path.slice(0, ply)} ${view.path.length}`, list.scrollTop];
  const focused = list.contains(document.activeElement);
  const outline = new Outline(view, ply, select);
  list.replaceChildren(...outline.rows());
  const { current } = outline;
  const top = current?.offsetTop ?? 0;
  // The list stays where it is while the move is in sight, and under someone who scrolls it during a review.
  const stays = list.dataset.place === place || (top >= scrolled && top + 2 * (current?.offsetHeight ?? 0) <= scrolled + list.clientHeight);
  list.scrollTop = stays ? scrolled : top - list.clientHeight / 2;
  list.dataset.place = place;
  if (focused) current?.focus({ preventScroll: true });
  const preferred = view.frames[ply].preferred?.map((move) => `${moveText(move)} ${percent(move.share)}`).join(" · ");
  byId("preferred").textContent = preferred ? word("preferred", preferred) : "";
}
