// The open game of each tab, and the controls about the board.
import { analyse, stopAnalysis } from "./analysis.js";
import { get, post, remove } from "./api.js";
import { Board } from "./board.js";
import { byId, control, on, setChoices, showError } from "./dom.js";
import { isBanqi, look } from "./pieces.js";
import { showClocks, showPlayers, showStatus } from "./players.js";
import { networkChoices } from "./run.js";
import { moveText, showScoresheet } from "./scoresheet.js";
import { word } from "./words.js";

/**
 * @typedef {object} Sitting
 * @property {View} view
 * @property {number} ply the frame on the board
 * @property {number} nearSeat
 * @property {number} received when the view came, by performance.now
 * @property {AbortController} [reply] the network's search
 * @property {boolean} [stalled] whether that search failed
 */

/** A reply waits this long, so that the move before it can be seen. */
const replyPause = 300;

/** @type {Map<string, Sitting>} */
const sittings = new Map();
/** @type {Sitting | undefined} */
let shown;
let shownTab = "";
const board = new Board((move) => act("move", { move, ply: shown?.ply }).catch(showError));

/** @param {string} tab */
export const hasGame = (tab) => sittings.has(tab);

/** @param {string} tab */
export function showDesk(tab) {
  shownTab = tab;
  shown = sittings.get(tab);
  drawDesk();
}

/** Puts a game in a tab, in place of its last. @param {string} tab @param {View} view */
export function openGame(tab, view) {
  const old = sittings.get(tab);
  old?.reply?.abort();
  if (old) remove(`tables/${old.view.id}`).catch(() => {});
  const sitting = { view, ply: 0, nearSeat: view.networkSeat === 0 ? 1 : 0, received: 0 };
  sittings.set(tab, sitting);
  sessionStorage.setItem(tab, view.id);
  if (tab === shownTab) shown = sitting;
  update(sitting, view, view.study ? 0 : undefined);
}

/** @param {Sitting} sitting @param {View} view @param {number} ply */
function update(sitting, view, ply = view.frames.length - 1) {
  const advanced = ply === sitting.ply + 1;
  const { last, mover } = view.frames[view.frames.length - 1];
  sitting.reply?.abort();
  Object.assign(sitting, { view, ply, received: performance.now(), stalled: false });
  if (sitting === shown) {
    drawDesk(advanced);
    byId("spoken").textContent = advanced && last ? moveText(last) : "";
  }
  if (view.result === "*" && mover === view.networkSeat) awaitReply(sitting);
}

/** @param {Sitting} sitting */
async function awaitReply(sitting) {
  const { signal } = sitting.reply = new AbortController();
  try {
    const pause = new Promise((resolve) => { setTimeout(resolve, sitting.view.clock ? 0 : replyPause); });
    const [view] = await Promise.all([post(`tables/${sitting.view.id}/reply`, {}, signal), pause]);
    if (!signal.aborted) update(sitting, view);
  } catch (error) {
    if (signal.aborted) return;
    sitting.stalled = true;
    drawDesk();
    showError(error);
  }
}

/** @param {string} action @param {object} [order] */
async function act(action, order) {
  const sitting = shown;
  if (!sitting) return;
  try {
    const view = await post(`tables/${sitting.view.id}/${action}`, order);
    update(sitting, view, action === "undo" && view.study ? sharedPlies(view, sitting.view) : undefined);
  } catch (error) {
    drawDesk();
    throw error;
  }
}

/** Returns the ply at which two lines part. @param {View} a @param {View} b */
function sharedPlies(a, b) {
  const parted = a.frames.findIndex((frame, n) => frame.fen !== b.frames[n]?.fen);
  return (parted < 0 ? a.frames.length : parted) - 1;
}

/** @param {number} ply */
function go(ply) {
  if (!shown) return;
  const from = shown.ply;
  shown.ply = Math.min(Math.max(ply, 0), shown.view.frames.length - 1);
  if (shown.ply !== from) drawDesk(shown.ply === from + 1);
}

export function drawDesk(animate = false) {
  if (!shown) {
    stopAnalysis();
    return;
  }
  const { view, ply, nearSeat } = shown;
  const frame = view.frames[ply];
  byId("desk").classList.toggle("banqi", isBanqi(view.game));
  board.show(view.game, frame, { flipped: nearSeat === 1, animate });
  board.showArrows(frame.preferred?.map((move) => move.squares) ?? []);
  showPlayers(view, ply, nearSeat);
  showClocks(view, (performance.now() - shown.received) / 1000);
  showStatus(view, ply);
  showScoresheet(view, ply, go);
  byId("undo").textContent = word(view.study ? "mainLine" : "takeBack");
  control("undo").disabled = !view.canTakeBack;
  byId("resign").hidden = view.study;
  control("resign").disabled = view.result !== "*";
  byId("retry").hidden = !shown.stalled;
  refreshAnalysts();
  analyse(view, ply, (moves) => board.showArrows(moves));
}

export function refreshAnalysts() {
  if (shown) setChoices("analyst", networkChoices(shown.view.game));
}

function flip() {
  if (shown) shown.nearSeat = 1 - shown.nearSeat;
  drawDesk();
}

/** The server has the last word on time, so a clock at zero only asks it. */
async function tick() {
  const sitting = shown;
  if (sitting && showClocks(sitting.view, (performance.now() - sitting.received) / 1000)) {
    await get(`tables/${sitting.view.id}`).then((view) => update(sitting, view), () => {});
  }
  setTimeout(tick, 200);
}

/** @type {Record<string, () => void>} */
const shortcuts = {
  Home: () => go(0),
  ArrowLeft: () => go((shown?.ply ?? 0) - 1),
  ArrowRight: () => go((shown?.ply ?? 0) + 1),
  End: () => go(Infinity),
  f: flip,
};

export function startDesk() {
  for (const [id, key] of [["first", "Home"], ["back", "ArrowLeft"], ["forward", "ArrowRight"], ["last", "End"], ["flip", "f"]]) {
    on(id, "click", shortcuts[key]);
  }
  on("undo", "click", () => act("undo"));
  on("resign", "click", () => confirm(word("reallyResign")) && act("resign"));
  on("retry", "click", () => shown && update(shown, shown.view));
  on("typed", "submit", async () => {
    await act("move", { move: control("typed-move").value.trim(), ply: shown?.ply });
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
    const typing = event.target instanceof Element && event.target.matches("input:not([type=checkbox]), textarea, select");
    if (!shown || typing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || !(event.key in shortcuts)) return;
    event.preventDefault();
    shortcuts[event.key]();
  });
  tick();
}
