// The move list, the value curve, and what a record says.
import { byId, control, html, svg } from "./dom.js";
import { explain } from "./errors.js";
import { pieceSign } from "./pieces.js";
import { seatColour } from "./players.js";
import { language, percent, word } from "./words.js";

const curveWidth = 360;
const curveHeight = 64;

/** @param {MoveName} move */
export function moveText(move) {
  const from = move.squares.slice(0, 2);
  return from === move.squares.slice(2) ? word("flipAt", from) : move[language];
}

export const signs = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** Names the move that led to a frame, with what it revealed. @param {Frame} frame @param {string} game */
export function plyText({ last, revealed = "", captured }, game) {
  const shown = Array.from(revealed, (letter, i) => (i === revealed.length - 1 && letter === captured ? " ×" : " ") + pieceSign(letter, game));
  return last ? moveText(last) + shown.join("") : "";
}

/** @param {View} view @param {number} ply @param {(ply: number) => void} go */
export function showScoresheet(view, ply, go) {
  const frame = view.frames[ply];
  showMoves(view, ply, go);
  showCurve(view, ply, go);
  const preferred = frame.preferred?.map((move) => `${moveText(move)} ${percent(move.share)}`).join(" · ");
  byId("preferred").textContent = preferred ? word("preferred", preferred) : "";
  byId("comment").textContent = frame.comment ?? "";
  byId("warning").textContent = explain(view.warning ?? "");
  byId("tags").replaceChildren(...(view.tags ?? []).flatMap((tag) => [html("dt", {}, tag.Name), html("dd", {}, tag.Value)]));
  control("fen").value = frame.fen;
}

/** @param {View} view @param {number} ply @param {(ply: number) => void} go */
function showMoves({ frames, game, id }, ply, go) {
  const list = byId("moves");
  const [place, scrolled] = [`${id} ${ply} ${frames.length}`, list.scrollTop];
  const focused = list.contains(document.activeElement);
  /** @type {HTMLElement[]} */
  const rows = [];
  /** @type {HTMLElement | undefined} */
  let current;
  frames.forEach((frame, n) => {
    if (!frame.last) return;
    const seat = frames[n - 1].mover;
    if (seat === 0 || n === 1) rows.push(html("li", {}, html("span", {}, `${rows.length + 1}.`), seat === 0 ? "" : html("span")));
    const button = html("button", { class: seatColour(frame, seat), "aria-current": n === ply, tabindex: n === ply ? 0 : -1 }, plyText(frame, game));
    button.classList.toggle("tried", frame.tried === true);
    const mark = frame.review?.mark;
    if (mark) button.append(html("b", { class: `mark ${mark}`, title: word(mark) }, signs[mark]));
    button.onclick = () => go(n);
    rows.at(-1)?.append(button);
    if (n === ply) current = button;
  });
  list.replaceChildren(...rows);
  // A running review must not pull the list from under someone who scrolls it.
  if (list.dataset.place === place) list.scrollTop = scrolled;
  else list.scrollTop = current ? current.offsetTop - 2 * current.offsetHeight : 0;
  list.dataset.place = place;
  if (focused) current?.focus({ preventScroll: true });
}

/** @param {View} view @param {number} ply @param {(ply: number) => void} go */
function showCurve({ frames, study, result }, ply, go) {
  const curve = byId("curve");
  const step = curveWidth / Math.max(frames.length - 1, 1);
  const sign = frames.at(-1)?.redSeat === 1 ? -1 : 1;
  /** @param {number} n */
  const at = (n) => [n * step, (1 - sign * (valueOf(frames, n) ?? 0)) * curveHeight / 2];
  const points = frames.flatMap((_, n) => valueOf(frames, n) === undefined ? [] : [at(n)]);
  const end = frames.some((frame) => frame.review) ? points[points.length - 1][0] : curveWidth;
  // During a game the curve would give hints.
  const hidden = points.length < 2 || (!study && result === "*");
  curve.toggleAttribute("hidden", hidden);
  if (hidden) return;
  const outline = [[0, curveHeight], [0, points[0][1]], ...points, [end, points[points.length - 1][1]], [end, curveHeight]];
  curve.replaceChildren(
    svg("polygon", { points: outline.join(" ") }),
    svg("line", { class: "level", x2: curveWidth, y1: curveHeight / 2, y2: curveHeight / 2 }),
    ...frames.flatMap(({ review }, n) => review?.mark ? [svg("path", { class: `mark ${review.mark}`, d: `M${at(n).join(" ")}h0` })] : []),
    svg("line", { x1: ply * step, x2: ply * step, y2: curveHeight }));
  curve.onclick = (event) => {
    const box = curve.getBoundingClientRect();
    go(Math.round((event.clientX - box.left) / box.width * (frames.length - 1)));
  };
}

/** Returns the first seat's prospects in a frame: by the review, or else by the search that played. @param {Frame[]} frames @param {number} n */
function valueOf(frames, n) {
  const [next, last] = [frames[n + 1]?.review, frames[n].review];
  if (next) return (2 * next.best - 1) * (1 - 2 * frames[n].mover);
  if (last) return (2 * last.played - 1) * (1 - 2 * frames[n - 1].mover);
  return frames[n].value;
}
