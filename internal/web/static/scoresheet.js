// The move list, the value curve, and what a record says.
import { byId, control, html, svg } from "./dom.js";
import { seatColour } from "./players.js";
import { language, percent, word } from "./words.js";

const curveWidth = 360;
const curveHeight = 64;

/** @param {MoveName} move */
export function moveText(move) {
  const from = move.squares.slice(0, 2);
  return from === move.squares.slice(2) ? word("flipAt", from) : move[language];
}

/** @param {View} view @param {number} ply @param {(ply: number) => void} go */
export function showScoresheet(view, ply, go) {
  const frame = view.frames[ply];
  showMoves(view, ply, go);
  showCurve(view, ply, go);
  const preferred = frame.preferred?.map((move) => `${moveText(move)} ${percent(move.share)}`).join(" · ");
  byId("preferred").textContent = preferred ? word("preferred", preferred) : "";
  byId("comment").textContent = frame.comment ?? "";
  byId("warning").textContent = view.warning ?? "";
  byId("tags").replaceChildren(...(view.tags ?? []).flatMap((tag) => [html("dt", {}, tag.Name), html("dd", {}, tag.Value)]));
  byId("save").setAttribute("href", `api/tables/${view.id}/pgn`);
  control("fen").value = frame.fen;
}

/** @param {View} view @param {number} ply @param {(ply: number) => void} go */
function showMoves({ frames }, ply, go) {
  const list = byId("moves");
  const focused = list.contains(document.activeElement);
  /** @type {HTMLElement[]} */
  const rows = [];
  /** @type {HTMLElement | undefined} */
  let current;
  frames.forEach((frame, n) => {
    if (!frame.last) return;
    const seat = frames[n - 1].mover;
    if (seat === 0 || n === 1) rows.push(html("li", {}, html("span", {}, `${rows.length + 1}.`), seat === 0 ? "" : html("span")));
    const button = html("button", { class: seatColour(frame, seat), "aria-current": n === ply, tabindex: n === ply ? 0 : -1 }, moveText(frame.last));
    button.onclick = () => go(n);
    rows.at(-1)?.append(button);
    if (n === ply) current = button;
  });
  list.replaceChildren(...rows);
  list.scrollTop = current ? current.offsetTop - 2 * current.offsetHeight : 0;
  if (focused) current?.focus({ preventScroll: true });
}

/** @param {View} view @param {number} ply @param {(ply: number) => void} go */
function showCurve({ frames, study, result }, ply, go) {
  const curve = byId("curve");
  const step = curveWidth / Math.max(frames.length - 1, 1);
  const sign = frames.at(-1)?.redSeat === 1 ? -1 : 1;
  const points = frames.flatMap(({ value }, n) => value === undefined ? [] : [[n * step, (1 - sign * value) * curveHeight / 2]]);
  // During a game the curve would give hints.
  const hidden = points.length < 2 || (!study && result === "*");
  curve.toggleAttribute("hidden", hidden);
  if (hidden) return;
  const outline = [[0, curveHeight], [0, points[0][1]], ...points, [curveWidth, points[points.length - 1][1]], [curveWidth, curveHeight]];
  curve.replaceChildren(
    svg("polygon", { points: outline.join(" ") }),
    svg("line", { class: "level", x2: curveWidth, y1: curveHeight / 2, y2: curveHeight / 2 }),
    svg("line", { x1: ply * step, x2: ply * step, y2: curveHeight }));
  curve.onclick = (event) => {
    const box = curve.getBoundingClientRect();
    go(Math.round((event.clientX - box.left) / box.width * (frames.length - 1)));
  };
}
