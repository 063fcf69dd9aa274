// The training tab.
import { drawCharts, ladderTitle } from "./charts.js";
import { byId, html } from "./dom.js";
import { answering, run } from "./run.js";
import { duration, language, lead, signed, word } from "./words.js";

/** @param {number} n */
const number = (n) => n.toLocaleString(language, { maximumFractionDigits: 1 });

/** @type {(cell: string, texts: string[], kind?: string) => HTMLElement} */
const row = (cell, texts, kind = "") => html("tr", { class: kind }, ...texts.map((text) => html(cell, {}, text)));

/** @param {string[]} keys */
const heading = (...keys) => row("th", keys.map((key) => word(key)));

/** Without the gate, a candidate is promoted with no games. @param {GateReport} gate */
const wasJudged = (gate) => gate.gate_wins + gate.gate_draws + gate.gate_losses > 0;

/** @param {Measurement} [match] */
const recentGain = (match) => lead(match?.recent_gain, match?.recent_gain_error, match?.recent_gain_bound);

/** @param {Measurement} [match] */
const againstBuiltin = (match) => lead(match?.builtin_elo, match?.builtin_elo_error, match?.builtin_elo_bound) + (match?.builtin_replaced ? word("anotherBuiltin") : "");

/** Says which champion a measurement is of, and how far the run has gone since. @param {Measurement} match */
function age({ measured_generation: measured }) {
  if (measured === run.state.champion) return word("measuredNow", measured);
  const then = run.gates.find((gate) => gate.generation === measured)?.wall_seconds ?? 0;
  return word("measuredBefore", measured, duration(Math.max(run.state.wall_seconds - then, 0)));
}

let listedFor = "";

export function drawTraining() {
  byId("no-run").hidden = run.game !== "";
  byId("dashboard").hidden = run.game === "";
  if (byId("training-tab").hidden || run.game === "") return;
  byId("activity").textContent = word(answering ? (run.running ? "running" : "ended") : "unanswered");
  const totals = {
    game: word(run.game),
    generation: number(run.state.generation),
    champion: number(run.state.champion),
    gameCount: number(run.games),
    positions: number(run.positions),
    trainingTime: duration(run.state.wall_seconds),
  };
  const latest = run.measurements.at(-1);
  const ratings = { recentGain: recentGain(latest), againstBuiltin: againstBuiltin(latest) };
  const worry = latest?.trend === "stalled" || latest?.trend === "sliding" ? `${word(latest.trend)} ${age(latest)}` : "";
  Object.assign(byId("trend"), { hidden: worry === "", textContent: worry });
  byId("totals").replaceChildren(...Object.entries({ ...totals, ...ratings }).map(([key, text]) =>
    html("div", { class: "card" }, html("dt", {}, word(key)), html("dd", {}, text), latest && key in ratings ? html("dd", { class: "note" }, age(latest)) : "")));
  drawCharts(run);
  drawGates();
  byId("measurements-card").hidden = !latest;
  byId("measurements").replaceChildren(heading("generation", "againstBuiltin", "recentGain"), ...run.measurements.toReversed().map((match) =>
    row("td", [String(match.measured_generation), againstBuiltin(match), recentGain(match)])));
  byId("ratings-title").textContent = ladderTitle(run);
  byId("ratings-card").hidden = run.ladder.length === 0;
  byId("ratings").replaceChildren(heading("generation", "gain"), ...run.ladder.toReversed().map(({ generation, elo, elo_error, bound }) =>
    row("td", [String(generation), lead(elo, elo_error, bound)])));
  byId("workers-card").hidden = run.workers.length === 0;
  byId("workers").replaceChildren(heading("worker", "threads", "gameCount", "speed", "lastHeard"), ...run.workers.map((worker) =>
    row("td", [worker.name, ...[worker.threads, worker.games, worker.games_per_second].map(number), new Date(worker.seen).toLocaleTimeString(language)])));
}

function drawGates() {
  const judged = run.gates.filter(wasJudged);
  byId("gates-card").hidden = judged.length === 0;
  const content = `${language} ${run.id} ${run.gates.length}`;
  if (listedFor === content) return;
  listedFor = content;
  byId("gates").replaceChildren(heading("generation", "verdict", "score", "gain"), ...judged.toReversed().map((gate) => {
    const verdict = gate.promoted ? "promoted" : "rejected";
    const gain = signed(gate.gain);
    return row("td", [String(gate.generation), word(verdict), `${gate.gate_wins} – ${gate.gate_draws} – ${gate.gate_losses}`, gain], verdict);
  }));
}
