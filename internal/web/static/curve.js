// The curve of Red's prospects along the line in view.
import { byId, svg } from "./dom.js";

const curveWidth = 360;
const curveHeight = 64;

/** @param {View} view @param {number} ply @param {(ply: number) => void} go */
export function showCurve({ frames, study, result }, ply, go) {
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
