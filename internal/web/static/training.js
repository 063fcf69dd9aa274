// The training tab.
import { drawCharts } from "./charts.js";
import { byId, html } from "./dom.js";
import { run } from "./run.js";
import { duration, language, word } from "./words.js";

/** @param {number} n */
const number = (n) => n.toLocaleString(language, { maximumFractionDigits: 1 });

/** @type {(cell: string, texts: string[], kind?: string) => HTMLElement} */
const row = (cell, texts, kind = "") => html("tr", { class: kind }, ...texts.map((text) => html(cell, {}, text)));

/** @param {string[]} keys */
const heading = (...keys) => row("th", keys.map((key) => word(key)));

let listedFor = "";

export function drawTraining() {
  byId("no-run").hidden = run.game !== "";
  byId("dashboard").hidden = run.game === "";
  if (byId("training-tab").hidden || run.game === "") return;
  const newest = run.gates.at(-1);
  const totals = {
    game: word(run.game),
    generation: number(run.state.generation),
    champion: number(run.state.champion),
    gameCount: number(newest?.games ?? 0),
    positions: number(newest?.positions ?? 0),
    trainingTime: duration(run.state.wall_seconds),
  };
  byId("totals").replaceChildren(...Object.entries(totals).map(([key, text]) =>
    html("div", { class: "card" }, html("dt", {}, word(key)), html("dd", {}, text))));
  drawCharts(run);
  drawGates();
  byId("workers-card").hidden = run.workers.length === 0;
  byId("workers").replaceChildren(heading("worker", "threads", "gameCount", "speed", "lastHeard"), ...run.workers.map((worker) =>
    row("td", [worker.name, ...[worker.threads, worker.games, worker.games_per_second].map(number), new Date(worker.seen).toLocaleTimeString(language)])));
}

function drawGates() {
  const content = `${language} ${run.gates.length}`;
  if (listedFor === content) return;
  listedFor = content;
  byId("gates").replaceChildren(heading("generation", "verdict", "score", "gain"), ...run.gates.toReversed().map((gate) => {
    const verdict = gate.promoted ? "promoted" : "rejected";
    const gain = gate.gain.toLocaleString(language, { maximumFractionDigits: 0, signDisplay: "exceptZero" });
    return row("td", [String(gate.generation), word(verdict), `${gate.gate_wins} – ${gate.gate_draws} – ${gate.gate_losses}`, gain], verdict);
  }));
}
