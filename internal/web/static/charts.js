// The run's charts, by generation.
import { byId, html } from "./dom.js";
import uPlot from "./lib/uPlot.esm.js";
import { language, word } from "./words.js";

/** @typedef {{label: string, dots?: boolean, values: (run: RunReport) => (number | null)[]}} Series */

const height = 190;
/** The speed is a mean over this many generations, as one may be over in a moment. */
const speedSpan = 5;

/** @type {(value: (gate: GateReport) => number) => Series[]} */
const each = (value) => [{ label: "value", values: ({ gates }) => gates.map(value) }];

/** @type {{title: string, series: Series[]}[]} */
const panels = [
  { title: "elo", series: [{ label: "byGates", values: summedGains }, { label: "byLadder", dots: true, values: ladderRatings }] },
  { title: "valueLoss", series: each((gate) => gate.value_loss) },
  { title: "policyLoss", series: each((gate) => gate.policy_loss) },
  { title: "speed", series: [{ label: "value", values: speeds }] },
  { title: "length", series: each((gate) => gate.game_length) },
  { title: "drawRate", series: each((gate) => 100 * gate.draw_rate) },
];

/** @param {RunReport} run */
function summedGains({ gates }) {
  let elo = 0;
  return gates.map((gate) => Math.round(elo += gate.promoted ? gate.gain : 0));
}

/** @param {RunReport} run */
function ladderRatings({ gates, ladder }) {
  const ratings = new Map(ladder.map(({ generation, elo }) => [generation, elo - ladder[0].elo]));
  return gates.map((gate) => ratings.get(gate.generation) ?? null);
}

/** @param {RunReport} run */
function speeds({ gates }) {
  return gates.map((gate, i) => {
    const earlier = gates[i - speedSpan] ?? { games: 0, wall_seconds: 0 };
    const seconds = gate.wall_seconds - earlier.wall_seconds;
    return seconds > 0 ? (gate.games - earlier.games) / seconds : null;
  });
}

/** With no pointer on a chart, its legend gives the newest values. @type {uPlot.Series.Value} */
const legendValue = (plot, value, series, index) => {
  const shown = index === null ? Array.from(plot.data[series] ?? []).findLast((n) => n !== null) : value;
  return shown?.toLocaleString(language, { maximumFractionDigits: shown < 10 ? 3 : 0 }) ?? "–";
};

/** @type {uPlot[]} */
let plots = [];
let madeFor = "";
let drawnFor = "";

function makePlots() {
  const style = getComputedStyle(document.body);
  const [text, rule, ...colours] = ["--soft", "--rule", "--accent", "--blue"].map((name) => style.getPropertyValue(name));
  const axis = { stroke: text, font: "11px system-ui, sans-serif", grid: { stroke: rule, width: 1 }, ticks: { show: false } };
  const wholeSteps = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((unit) => [unit, 2 * unit, 5 * unit]);
  for (const plot of plots) plot.destroy();
  byId("charts").replaceChildren();
  plots = panels.map(({ title, series }) => {
    const holder = html("div");
    byId("charts").append(html("section", { class: "card" }, html("h2", {}, word(title)), holder));
    return new uPlot({
      width: 300,
      height,
      scales: { x: { time: false } },
      axes: [{ ...axis, size: 26, incrs: wholeSteps }, { ...axis, size: 46 }],
      series: [{ label: word("generation"), value: legendValue }, ...series.map(({ label, dots }, i) => (
        { label: word(label), value: legendValue, stroke: colours[i], width: 2, spanGaps: true, points: dots ? { show: true } : {} }))],
    }, [[]], holder);
  });
}

/** @param {RunReport} run */
export function drawCharts(run) {
  const appearance = `${language} ${matchMedia("(prefers-color-scheme: dark)").matches}`;
  const content = `${appearance} ${byId("charts").clientWidth} ${run.gates.length} ${JSON.stringify(run.ladder)}`;
  if (madeFor !== appearance) makePlots();
  if (drawnFor === content) return;
  [madeFor, drawnFor] = [appearance, content];
  const generations = run.gates.map((gate) => gate.generation);
  plots.forEach((plot, i) => {
    plot.setSize({ width: plot.root.parentElement?.clientWidth ?? 300, height });
    plot.setData([generations, ...panels[i].series.map((series) => series.values(run))]);
    plot.root.dataset.points = String(plot.data[0].length);
  });
}
