// The open game of each tab, and the controls about the board.
import { analyse, stopAnalysis } from "./analysis.js";
import { failedWith } from "./api.js";
import { Board } from "./board.js";
import { showCurve } from "./curve.js";
import { ask, byId, control, html, on, setChoices, showError } from "./dom.js";
import { explain } from "./errors.js";
import { plyText, showMoves } from "./movelist.js";
import { isBanqi, look } from "./pieces.js";
import { showClocks, showPlayers, showStatus, sideName } from "./players.js";
import { betterMove, nextMistake, showReview } from "./review.js";
import { showRules } from "./rules.js";
import { networkChoices } from "./run.js";
import { reconnectPause, restore, Session } from "./session.js";
import { Slot } from "./storage.js";
import { branchPly, showStudy } from "./study.js";
import { word } from "./words.js";

/** @type {Map<string, Session>} */
export const sessions = new Map();
/** @type {Session | undefined} */
export let shown;
let shownTab = "";
/** Why the shown tab has no game yet. @type {unknown} */
let obstacle;

/** @param {string} move */
const play = (move) => shown?.act("move", { move, ply: shown.ply }, shown.ply + 1);

const board = new Board((move) => {
  byId("error").hidden = true;
  play(move)?.catch(showError);
});

/**
 * Shows a tab's game. One that has none takes its stored game, or else begins one, and waits for the server if it must.
 * @param {string} tab @param {() => Promise<void>} [begin]
 */
export async function showGameView(tab, begin) {
  [shownTab, shown] = [tab, sessions.get(tab)];
  drawGameView();
  if (shown || !begin) return;
  const slot = await Slot.current(tab);
  try {
    const view = slot && await restore(slot).catch((error) => {
      // A game that this server cannot read stays in the store.
      if (!failedWith(error, 400) && !failedWith(error, 413)) throw error;
      showError(error);
    });
    if (sessions.has(tab)) return;
    if (slot && view) openSlot(slot, view);
    else await begin();
  } catch (error) {
    obstacle = error;
    drawGameView();
    setTimeout(() => shownTab === tab && !shown && showGameView(tab, begin).catch(showError), reconnectPause);
  }
}

/** Puts a new game in a tab. @param {string} tab @param {View} view @param {Partial<Entry>} details */
export function openGame(tab, view, details = {}) {
  const place = { ply: view.study ? 0 : view.frames.length - 1, nearSeat: view.networkSeat === 0 ? 1 : 0 };
  openSlot(Slot.create(tab, /** @type {SavedGame} */ (view.saved), { ...place, ...details }), view);
}

/** @param {Entry} entry */
export async function openSaved(entry) {
  const slot = sessions.get(entry.tab)?.slot.entry.key === entry.key ? undefined : await Slot.load(entry);
  if (slot) openSlot(slot, await restore(slot));
}

/** The tab's last game stays in the store, if it holds any work. @param {Slot} slot @param {View} view */
function openSlot(slot, view) {
  const { tab } = slot.entry;
  const before = sessions.get(tab);
  before?.close();
  if (before?.slot.entry.key !== slot.entry.key) before?.slot.release().catch(showError);
  const session = new Session(slot, view, (changed, advanced) => {
    if (changed !== shown) return;
    drawGameView(advanced);
    const { last } = changed.view.frames[changed.ply];
    byId("spoken").textContent = advanced && last ? plyText(last, view.game) : "";
  });
  sessions.set(tab, session);
  if (tab === shownTab) shown = session;
  obstacle = undefined;
  session.start();
  document.dispatchEvent(new Event("opened"));
}

/** @param {number} ply */
function go(ply) {
  if (shown && Math.min(Math.max(ply, 0), shown.lastPly) !== shown.ply) shown.go(ply);
}

export function drawGameView(animate = false) {
  const trouble = shown ? shown.trouble : obstacle;
  const main = byId("game-view");
  main.classList.toggle("vacant", !shown);
  main.dataset.table = shown?.view.id ?? "";
  byId("trouble").textContent = trouble instanceof Error ? trouble.message : "";
  if (!shown) {
    stopAnalysis();
    byId("status").textContent = word(trouble ? "waiting" : "opening");
    byId("status").classList.remove("over");
    return;
  }
  const { view, ply, nearSeat, lastPly } = shown;
  const frame = view.frames[ply];
  const lookingBack = !view.study && view.result === "*" && ply < lastPly;
  const inVariation = branchPly(view) < ply;
  main.classList.toggle("banqi", isBanqi(view.game));
  main.classList.toggle("study", view.study);
  main.classList.toggle("elsewhere", lookingBack || inVariation);
  board.show(view.game, frame, { flipped: nearSeat === 1, animate });
  board.showArrows(betterMove(frame) ?? frame.preferred?.map((move) => move.squares) ?? []);
  showPlayers(view, ply, nearSeat, inVariation);
  showClocks(shown.seconds);
  showStatus(view, ply, trouble !== undefined, inVariation);
  refreshAnalysts();
  drawRecord();
  showStudy(shown);
  showRules(view);
  byId("present").hidden = !lookingBack;
  byId("undo").hidden = byId("resign").hidden = view.study;
  control("undo").disabled = !view.canTakeBack;
  byId("resign").textContent = word(view.networkSeat < 0 ? "endGame" : "resign");
  control("resign").disabled = view.result !== "*";
  byId("retry").hidden = !trouble;
  analyse(shown, (moves) => board.showArrows(moves));
}

function drawRecord() {
  if (!shown) return;
  const { view, ply } = shown;
  showMoves(view, ply, (path) => shown?.select(path).catch(showError));
  showCurve(view, ply, go);
  showReview(shown);
  byId("warning").textContent = (view.warnings ?? []).map(explain).join("\n");
  byId("tags").replaceChildren(...(view.tags ?? []).flatMap((tag) => [html("dt", {}, tag.Name), html("dd", {}, tag.Value)]));
  control("fen").value = view.frames[ply].fen;
}

export function refreshAnalysts() {
  if (shown) setChoices("analyst", networkChoices(shown.view.game));
}

async function tick() {
  showClocks(shown?.seconds);
  await Promise.all(Array.from(sessions.values(), (session) => session.tick()));
  setTimeout(tick, 200);
}

/** @param {Session} session */
async function endGame(session) {
  const frame = session.view.frames[session.lastPly];
  const alone = session.view.networkSeat >= 0;
  const endings = alone ? [["0", word("resign")]] : [...[0, 1].map((seat) => [String(seat), word("resigns", sideName(frame, seat))]), ["draw", word("agreeDraw")]];
  const answer = await ask(word(alone ? "reallyResign" : "howToEnd"), [...endings, ["", word("playOn")]]);
  if (answer === "draw") await session.act("draw");
  else if (answer) await session.act("resign", { seat: Number(answer) });
}

/** The file is made here, so saving needs no server. @param {SavedGame} saved */
export function download({ record, setup }) {
  const href = URL.createObjectURL(new Blob([record], { type: "application/x-chess-pgn" }));
  html("a", { href, download: `${setup.game}.pgn` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Goes to the next alternative to the last move. @param {Session} session */
function nextVariation(session) {
  const { view: { path, frames }, ply } = session;
  if (ply > 0) session.select([...path.slice(0, ply - 1), (path[ply - 1] + 1) % frames[ply - 1].choices]).catch(showError);
}

/** @type {Record<string, () => void>} */
const shortcuts = {
  Home: () => go(0),
  ArrowLeft: () => go((shown?.ply ?? 0) - 1),
  ArrowRight: () => go((shown?.ply ?? 0) + 1),
  End: () => go(Infinity),
  f: () => shown?.flip(),
  n: () => shown && go(nextMistake(shown.view, shown.ply) ?? shown.ply),
  v: () => shown && nextVariation(shown),
};

export function startGameView() {
  const buttons = { first: "Home", back: "ArrowLeft", forward: "ArrowRight", last: "End", present: "End", flip: "f", "next-mistake": "n" };
  for (const [id, key] of Object.entries(buttons)) on(id, "click", shortcuts[key]);
  on("undo", "click", () => shown?.act("undo"));
  on("resign", "click", () => shown && endGame(shown));
  on("retry", "click", () => shown?.refresh());
  on("save", "click", async () => {
    const session = shown;
    await session?.sendComments();
    if (session) download(session.slot.saved);
  });
  on("review", "click", () => shown?.reviewing ? shown.reviewing.abort() : shown?.review(control("analyst").value, drawRecord));
  on("typed", "submit", async () => {
    await play(control("typed-move").value.trim());
    control("typed-move").value = "";
  });
  on("analyse", "change", drawGameView);
  on("analyst", "change", drawGameView);
  control("icons").checked = look.icons;
  on("icons", "change", () => {
    look.icons = control("icons").checked;
    localStorage.setItem("icons", String(look.icons));
    drawGameView();
  });
  document.addEventListener("visibilitychange", () => {
    for (const session of sessions.values()) session.tick();
    drawGameView();
  });
  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("input:not([type=checkbox]), textarea, select, dialog *");
    if (!shown || typing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || !(event.key in shortcuts)) return;
    event.preventDefault();
    shortcuts[event.key]();
  });
  tick();
}
