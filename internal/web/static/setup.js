// The form for a new game.
import { failedWith, post } from "./api.js";
import { ask, control, on, setChoices } from "./dom.js";
import { openGame, sessions, shown } from "./gameview.js";
import { gameChoices, networkChoices, run } from "./run.js";
import { restore } from "./session.js";
import { word } from "./words.js";

/** The server has their strengths, in levels.go. */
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

async function newGame() {
  openGame("play", await post("tables", chosenSetup()));
}

/** Begins the tab's first game, with the usual start if the form's is refused. */
export const firstGame = () => newGame().catch(async (error) => {
  if (!failedWith(error, 400)) throw error;
  openGame("play", await post("tables", { ...chosenSetup(), fen: "", network: "builtin" }));
});

/** Asks before a game in progress is put aside. */
async function mayReplace() {
  const view = sessions.get("play")?.view;
  if (!view || view.result !== "*" || !view.canTakeBack) return true;
  return await ask(word("reallyReplace"), [["yes", word("replace")], ["", word("playOn")]]) === "yes";
}

/** Begins a game against the network from the position on the board, with the person to move. */
async function playFromHere() {
  if (!shown || !await mayReplace()) return;
  const { view, ply, slot, trouble } = shown;
  const opponent = view.network && !trouble ? view.network : control("analyst").value;
  // Where it is the network's turn in a game that cannot go on, the seats stay as they are.
  const seat = trouble && view.network ? 1 - view.networkSeat : view.frames[ply].mover;
  openGame("play", await restore(slot, { setup: { network: opponent, level: view.level ?? chosenSetup().level, seat }, playFrom: ply }));
  location.hash = "play";
  scrollTo({ top: 0 });
}

/** Copies a finished game, with its review, to the tab where moves can be tried. */
async function studyGame() {
  if (!shown) return;
  const { slot, ply, nearSeat } = shown;
  openGame("games", await restore(slot, { setup: { study: true } }), { ply, nearSeat });
  location.hash = "games";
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
  on("to-study", "click", studyGame);
}
