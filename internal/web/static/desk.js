// The open game of each tab, and the controls about the board.
import { analyse, stopAnalysis } from "./analysis.js";
import { Board } from "./board.js";
import { ask, byId, control, html, on, setChoices, showError } from "./dom.js";
import { isBanqi, look } from "./pieces.js";
import { showClocks, showPlayers, showStatus, sideName } from "./players.js";
import { betterMove, nextMistake, showReview } from "./review.js";
import { showRules } from "./rules.js";
import { networkChoices } from "./run.js";
import { plyText, showScoresheet } from "./scoresheet.js";
import { Sitting } from "./sitting.js";
import { word } from "./words.js";

/** @type {Map<string, Sitting>} */
export const sittings = new Map();
/** @type {Sitting | undefined} */
export let shown;
let shownTab = "";
const board = new Board((move) => {
  byId("error").hidden = true;
  shown?.act("move", { move, ply: shown.ply }).catch(showError);
});

/** @param {string} tab */
export function showDesk(tab) {
  shownTab = tab;
  shown = sittings.get(tab);
  drawDesk();
}

/** Puts a game in a tab, in place of its last. @param {string} tab @param {View} view @param {{ply?: number, nearSeat?: number}} place */
export function openGame(tab, view, { ply = view.study ? 0 : undefined, nearSeat } = {}) {
  sittings.get(tab)?.close();
  const sitting = new Sitting(tab, view, (changed, advanced) => {
    if (changed !== shown) return;
    drawDesk(advanced);
    byId("spoken").textContent = advanced ? plyText(changed.view.frames[changed.ply], view.game) : "";
  });
  sitting.nearSeat = nearSeat ?? sitting.nearSeat;
  sittings.set(tab, sitting);
  if (tab === shownTab) shown = sitting;
  sitting.update(view, ply);
}

/** @param {number} ply */
function go(ply) {
  if (shown && Math.min(Math.max(ply, 0), shown.lastPly) !== shown.ply) shown.go(ply);
}

export function drawDesk(animate = false) {
  if (!shown) {
    stopAnalysis();
    return;
  }
  const { view, ply, nearSeat, lastPly } = shown;
  const frame = view.frames[ply];
  const lookingBack = !view.study && view.result === "*" && ply < lastPly;
  byId("desk").dataset.table = view.id;
  byId("desk").classList.toggle("banqi", isBanqi(view.game));
  byId("desk").classList.toggle("elsewhere", lookingBack || frame.tried === true);
  board.show(view.game, frame, { flipped: nearSeat === 1, animate });
  board.showArrows(betterMove(view, ply) ?? frame.preferred?.map((move) => move.squares) ?? []);
  showPlayers(view, ply, nearSeat);
  showClocks(view, (performance.now() - shown.received) / 1000);
  showStatus(view, ply, shown.stalled);
  drawSheet();
  showRules(view.game);
  byId("present").hidden = !lookingBack;
  byId("undo").textContent = word(view.study ? "mainLine" : "takeBack");
  control("undo").disabled = !view.canTakeBack;
  byId("resign").textContent = word(view.networkSeat < 0 ? "endGame" : "resign");
  byId("resign").hidden = view.study;
  control("resign").disabled = view.result !== "*";
  byId("retry").hidden = !shown.stalled;
  refreshAnalysts();
  analyse(shown, (moves) => board.showArrows(moves));
}

function drawSheet() {
  if (!shown) return;
  showScoresheet(shown.view, shown.ply, go);
  showReview(shown.view, shown.ply, shown.reviewing !== undefined);
}

export function refreshAnalysts() {
  if (shown) setChoices("analyst", networkChoices(shown.view.game));
}

function flip() {
  if (!shown) return;
  shown.nearSeat = 1 - shown.nearSeat;
  shown.go(shown.ply);
}

/** The server has the last word on time, so a clock at zero only asks it. */
async function tick() {
  if (shown && !shown.stalled && showClocks(shown.view, (performance.now() - shown.received) / 1000)) await shown.refresh();
  setTimeout(tick, 200);
}

/** @param {Sitting} sitting */
async function endGame(sitting) {
  const frame = sitting.view.frames[sitting.lastPly];
  const alone = sitting.view.networkSeat >= 0;
  const endings = alone ? [["0", word("resign")]] : [...[0, 1].map((seat) => [String(seat), word("resigns", sideName(frame, seat))]), ["draw", word("agreeDraw")]];
  const answer = await ask(word(alone ? "reallyResign" : "howToEnd"), [...endings, ["", word("playOn")]]);
  if (answer === "draw") await sitting.act("draw");
  else if (answer) await sitting.act("resign", { seat: Number(answer) });
}

/** The file is made here, so saving needs no server. @param {View} view */
function save({ memento, game }) {
  const href = URL.createObjectURL(new Blob([memento.tried ?? memento.record], { type: "application/x-chess-pgn" }));
  html("a", { href, download: `${game}.pgn` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {Record<string, () => void>} */
const shortcuts = {
  Home: () => go(0),
  ArrowLeft: () => go((shown?.ply ?? 0) - 1),
  ArrowRight: () => go((shown?.ply ?? 0) + 1),
  End: () => go(Infinity),
  f: flip,
  n: () => shown && go(nextMistake(shown.view, shown.ply) ?? shown.ply),
};

export function startDesk() {
  const buttons = { first: "Home", back: "ArrowLeft", forward: "ArrowRight", last: "End", present: "End", flip: "f", "next-mistake": "n" };
  for (const [id, key] of Object.entries(buttons)) on(id, "click", shortcuts[key]);
  on("undo", "click", () => shown?.act("undo"));
  on("resign", "click", () => shown && endGame(shown));
  on("retry", "click", () => shown?.refresh());
  on("save", "click", () => shown && save(shown.view));
  on("review", "click", () => shown?.reviewing ? shown.reviewing.abort() : shown?.review(control("analyst").value, drawSheet));
  on("typed", "submit", async () => {
    await shown?.act("move", { move: control("typed-move").value.trim(), ply: shown.ply });
    control("typed-move").value = "";
  });
  on("analyse", "change", drawDesk);
  on("analyst", "change", drawDesk);
  control("icons").checked = look.icons;
  on("icons", "change", () => {
    look.icons = control("icons").checked;
    localStorage.setItem("icons", String(look.icons));
    drawDesk();
  });
  document.addEventListener("visibilitychange", () => drawDesk());
  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("input:not([type=checkbox]), textarea, select, dialog *");
    if (!shown || typing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || !(event.key in shortcuts)) return;
    event.preventDefault();
    shortcuts[event.key]();
  });
  tick();
}
