// The form for a new game.
import { post } from "./api.js";
import { openGame, shown, sittings } from "./desk.js";
import { ask, control, on, setChoices } from "./dom.js";
import { gameChoices, networkChoices, run } from "./run.js";
import { word } from "./words.js";

const levels = ["1", "2", "3", "4", "5", "6", "7", "8"];
const clocks = [[1, 1], [3, 2], [5, 3], [10, 5], [20, 10], [60, 30]];

export function drawSetup() {
  setChoices("setup-game", gameChoices());
  const [builtin, ...trained] = networkChoices(control("setup-game").value);
  setChoices("setup-network", [builtin, ["", word("twoPeople")], ...trained]);
  setChoices("setup-level", levels.map((level) => [level, word(`level${level}`)]));
  setChoices("setup-clock", [["0+0", word("noClock")], ...clocks.map((clock) => [clock.join("+"), word("clockOf", ...clock)])]);
  control("setup-level").disabled = control("setup-seat").disabled = control("setup-network").value === "";
}

/** @returns {Setup} */
function chosenSetup() {
  const [minutes, increment] = control("setup-clock").value.split("+").map(Number);
  return {
    game: control("setup-game").value,
    fen: control("setup-fen").value,
    network: control("setup-network").value,
    level: Number(control("setup-level").value),
    seat: Number(control("setup-seat").value),
    seconds: 60 * minutes,
    increment,
  };
}

export async function newGame() {
  openGame("play", await post("tables", chosenSetup()));
}

/** Asks before a game in progress is lost. */
async function mayReplace() {
  const view = sittings.get("play")?.view;
  if (!view || view.result !== "*" || !view.canTakeBack) return true;
  return await ask(word("reallyReplace"), [["yes", word("replace")], ["", word("playOn")]]) === "yes";
}

/** Begins a game against the network from the position on the board, with the person to move. */
async function playFromHere() {
  if (!shown || !await mayReplace()) return;
  const { view, ply } = shown;
  const setup = { network: view.memento.setup.network || control("analyst").value, level: view.level ?? chosenSetup().level, seat: view.frames[ply].mover };
  const begun = await post("restore", { ...view.memento, setup, playFrom: ply });
  // A game that has just ended moves to the other tab, so that its review is not lost.
  if (!view.study) openGame("games", await post(`tables/${view.id}/study`), { ply, nearSeat: shown.nearSeat });
  openGame("play", begun);
  location.hash = "play";
  scrollTo({ top: 0 });
}

const remembered = ["game", "network", "level", "seat", "clock", "fen"].map((name) => `setup-${name}`);

export function startSetup() {
  drawSetup();
  control("setup-game").value = run.game || "xiangqi";
  control("setup-level").value = "3";
  for (const id of remembered) {
    const [field, before] = [control(id), control(id).value];
    field.value = sessionStorage.getItem(id) ?? before;
    // The choice may be gone, as a generation is once the run has thinned it out.
    if (field instanceof HTMLSelectElement && field.selectedIndex < 0) field.value = before;
    drawSetup();
  }
  on("setup-form", "change", () => {
    drawSetup();
    for (const id of remembered) sessionStorage.setItem(id, control(id).value);
  });
  on("setup-form", "submit", async () => {
    if (!await mayReplace()) return;
    await newGame();
    scrollTo({ top: 0 });
  });
  on("play-from", "click", playFromHere);
}
