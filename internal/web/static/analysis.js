// The running search of the position on the board.
import { stream } from "./api.js";
import { byId, control, html, showError } from "./dom.js";
import { sideName } from "./players.js";
import { moveText } from "./movelist.js";
import { exactResult, language, percent, word } from "./words.js";

let search = new AbortController();

export function stopAnalysis() {
  search.abort();
  byId("analysis").replaceChildren();
  byId("simulations").textContent = "";
}

/** @param {import("./session.js").Session} session @param {(moves: string[]) => void} showArrows */
export function analyse(session, showArrows) {
  const { view, ply } = session;
  stopAnalysis();
  const frame = view.frames[ply];
  const latest = ply === view.frames.length - 1;
  if (!control("analyse").checked || document.hidden || session.trouble || (!frame.legal && (latest || view.study))) return;
  // The placeholder keeps the panel's height until the first lines come.
  byId("analysis").append(html("div"));
  const { signal } = search = new AbortController();
  session.atTable((table) => stream(`${table}/analysis`, { ply, network: control("analyst").value }, signal, (/** @type {Analysis} */ analysis) => {
    show(analysis, frame);
    showArrows(analysis.lines.map((line) => line.moves[0].squares));
  })).catch(showError);
}

/** @param {Analysis["lines"][number]} line */
function scoreText({ mate, exact, win, draw }) {
  if (mate) return word("mateIn", Math.sign(mate) * Math.ceil(Math.abs(mate) / 2));
  return (exact ? exactResult : percent)(win + draw / 2);
}

/** @param {Analysis} analysis @param {Frame} frame */
function show({ simulations, lines }, frame) {
  const { win, draw, loss } = lines[0];
  const redSeat = Math.max(frame.redSeat, 0);
  const redMoves = frame.mover === redSeat;
  const shares = [
    { kind: "red", name: sideName(frame, redSeat), share: redMoves ? win : loss },
    { kind: "drawn", name: word("draw"), share: draw },
    { kind: "black", name: sideName(frame, 1 - redSeat), share: redMoves ? loss : win },
  ];
  const bars = shares.map(({ kind, share }) => {
    const bar = html("span", { class: kind });
    bar.style.flexGrow = String(1000 * share);
    return bar;
  });
  byId("simulations").textContent = lines[0].exact ? word("exact") : word("simulations", simulations.toLocaleString(language, { notation: "compact" }));
  byId("analysis").replaceChildren(
    html("div", { class: "chances" }, ...bars),
    html("div", { class: "row spread note" }, ...shares.map(({ name, share }) => html("span", {}, `${name} ${percent(share)}`))),
    ...lines.map((line, rank) => html("div", { class: `line rank${rank}` },
      html("b", {}, scoreText(line)),
      line.moves.map(moveText).join(" "))));
}
