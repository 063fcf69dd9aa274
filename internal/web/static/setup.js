// The form for a new game.
import { post } from "./api.js";
import { openGame } from "./desk.js";
import { control, on, setChoices } from "./dom.js";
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

export async function newGame() {
  const [minutes, increment] = control("setup-clock").value.split("+").map(Number);
  openGame("play", await post("tables", {
    game: control("setup-game").value,
    fen: control("setup-fen").value,
    network: control("setup-network").value,
    level: Number(control("setup-level").value),
    seat: Number(control("setup-seat").value),
    seconds: 60 * minutes,
    increment,
  }));
}

export function startSetup() {
  drawSetup();
  control("setup-game").value = run.game || "xiangqi";
  control("setup-level").value = "3";
  on("setup-form", "change", drawSetup);
  on("setup-form", "submit", async () => {
    await newGame();
    scrollTo({ top: 0 });
  });
}
