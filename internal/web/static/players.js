// Who plays, what they have taken, their clocks, and how the game stands.
import { byId, html, svg } from "./dom.js";
import { drawPiece, pieceName } from "./pieces.js";
import { networkName } from "./run.js";
import { duration, word } from "./words.js";

/** @param {Frame} frame @param {number} seat */
export function seatColour(frame, seat) {
  if (frame.redSeat < 0) return "neutral";
  return seat === frame.redSeat ? "red" : "black";
}

/** @param {Frame} frame @param {number} seat */
export const sideName = (frame, seat) => word(frame.redSeat < 0 ? `seat${seat}` : seatColour(frame, seat));

/** @param {View} view @param {number} ply @param {number} nearSeat @param {boolean} inVariation */
export function showPlayers(view, ply, nearSeat, inVariation) {
  const frame = view.frames[ply];
  for (const seat of [0, 1]) {
    const taken = view.frames.slice(1, ply + 1).flatMap((f, i) => f.last?.captured && view.frames[i].mover === seat ? [f.last.captured] : []);
    const side = sideName(frame, seat);
    let name = inVariation ? "" : view.names[seat].replace(/^Chuhe (candidate|champion)$/, (_, role) => word(role));
    if (view.network) name = seat === view.networkSeat ? word("chuhe", networkName(view.network), view.level ?? 0) : word("you");
    const bar = byId(seat === nearSeat ? "near" : "far");
    bar.classList.toggle("moving", seat === frame.mover && (view.result === "*" || ply < view.frames.length - 1));
    bar.replaceChildren(
      html("span", { class: `dot ${seatColour(frame, seat)}`, title: side }),
      html("b", { title: name }, name || side),
      name ? html("span", { class: "note side" }, side) : "",
      html("span", { class: "captures" }, ...taken.toSorted().map((letter) =>
        svg("svg", { viewBox: "-50 -48 100 100", role: "img", "aria-label": pieceName(letter, view.game) }, drawPiece(letter, view.game)))),
      view.clock ? html("span", { class: "clock", id: `clock${seat}`, role: "timer" }) : "");
  }
}

/** @param {number[] | undefined} left each seat's seconds */
export function showClocks(left) {
  left?.forEach((seconds, seat) => { byId(`clock${seat}`).textContent = duration(seconds); });
}

/** @param {View} view @param {number} ply @param {boolean} stalled @param {boolean} inVariation */
export function showStatus(view, ply, stalled, inVariation) {
  const frame = view.frames[ply];
  const latest = ply === view.frames.length - 1;
  const over = latest && view.result !== "*";
  let text = word("toMove", sideName(frame, frame.mover));
  if (stalled) text = word("waiting");
  else if (over) text = outcome(view, frame);
  else if (!latest && !view.study) text = word("lookingBack", ply, view.frames.length - 1);
  else if (latest && view.networkSeat >= 0) text = word(frame.mover === view.networkSeat ? "thinking" : "yourMove");
  if (frame.check && !over && (latest || view.study)) text = word("inCheck", text);
  byId("status").textContent = inVariation ? word("inVariation", text) : text;
  byId("status").classList.toggle("over", over);
}

/** @param {View} view @param {Frame} frame */
function outcome(view, frame) {
  const winner = ["1-0", "0-1"].indexOf(view.result);
  let text = word("draw");
  if (winner >= 0) text = view.networkSeat === 1 - winner ? word("youWin") : word("wins", sideName(frame, winner));
  return view.reason ? `${text} · ${word(view.reason)}` : text;
}
