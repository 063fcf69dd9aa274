// The run's charts, by generation.
import { byId, html } from "./dom.js";
import uPlot from "./lib/uPlot.esm.js";
import { language, lead, word } from "./words.js";

/** @typedef {{generation: number, value: number | null, text?: string}} Point */

const height = 190;
/** The speed is a mean over this many generations, as one may be over in a moment. */
const speedSpan = 5;

/** @type {(value: (gate: GateReport, i: number, gates: GateReport[]) => number | null) => (run: RunReport) => Point[]} */
const each = (value) => ({ gates }) => gates.map((gate, i) => ({ generation: gate.generation, value: value(gate, i, gates) }));

/** A match that one side swept gives only a bound, which is no point to draw. @type {(rating: "builtin_elo" | "recent_gain") => (run: RunReport) => Point[]} */
const measured = (rating) => ({ measurements }) => measurements.filter((match) => !match[`${rating}_bound`]).map((match) =>
  ({ generation: match.measured_generation, value: match[rating], text: lead(match[rating], match[`${rating}_error`]) }));

/** @param {RunReport} run */
const ladderPoints = ({ ladder }) => ladder.filter(({ bound }) => bound !== "unknown").map(({ generation, elo, elo_error, bound }) =>
  ({ generation, value: elo, text: lead(elo, elo_error, bound) }));

/** @param {RunReport} run */
export const ladderTitle = ({ ladder_zero }) => word("ladderElo", ladder_zero === "random" ? word("randomPlayer") : ladder_zero || word("unnamedZero"));

/** A panel with no points is hidden. @type {{title: string, points: (run: RunReport) => Point[]}[]} */
const panels = [
  { title: "againstBuiltin", points: (run) => measured("builtin_elo")({ ...run, measurements: run.measurements.filter((match) => !match.builtin_replaced) }) },
  { title: "recentGain", points: measured("recent_gain") },
  { title: "ladderElo", points: ladderPoints },
  { title: "valueLoss", points: each((gate) => gate.value_loss) },
  { title: "policyLoss", points: each((gate) => gate.policy_loss) },
  { title: "speed", points: each(speed) },
  { title: "length", points: each((gate) => gate.game_length) },
  { title: "drawRate", points: each((gate) => 100 * gate.draw_rate) },
];

/** @param {GateReport} gate @param {number} i @param {GateReport[]} gates */
function speed(gate, i, gates) {
  const earlier = gates[i - speedSpan] ?? { games: 0, wall_seconds: 0 };
  const seconds = gate.wall_seconds - earlier.wall_seconds;
  return seconds > 0 ? (gate.games - earlier.games) / seconds : null;
}

/** @type {uPlot[]} */
let plots = [];
/** Each panel's points. @type {Point[][]} */
let drawn = [];
let madeFor = "";
let drawnFor = "";

function makePlots() {
  const style = getComputedStyle(document.body);
  const [text, rule, stroke] = ["--soft", "--rule", "--accent"].map((name) => style.getPropertyValue(name));
  const axis = { stroke: text, font: "11px system-ui, sans-serif", grid: { stroke: rule, width: 1 }, ticks: { show: false } };
  const wholeSteps = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((unit) => [unit, 2 * unit, 5 * unit]);
  for (const plot of plots) plot.destroy();
  byId("charts").replaceChildren();
  plots = panels.map(({ title }, i) => {
    const holder = html("div");
    byId("charts").append(html("section", { class: "card", id: `chart-${title}` }, html("h2", {}, word(title)), holder));
    /** The pointer picks the nearest point, and without it the legend gives the newest. @type {uPlot.Series.Value} */
    const value = (_plot, _value, series, index) => {
      const point = drawn[i]?.at(index ?? -1);
      const shown = series === 0 ? point?.generation : point?.value;
      return (series > 0 && point?.text) || (shown?.toLocaleString(language, { maximumFractionDigits: Math.abs(shown) < 10 ? 3 : 0 }) ?? "–");
    };
    return new uPlot({
      width: 300,
      height,
      scales: { x: { time: false } },
      axes: [{ ...axis, size: 26, incrs: wholeSteps }, { ...axis, size: 46 }],
      series: [{ label: word("generation"), value }, { label: word("value"), value, stroke, width: 2, spanGaps: true }],
    }, [[]], holder);
  });
}

/** @param {RunReport} run */
export function drawCharts(run) {
  const appearance = `${language} ${matchMedia("(prefers-color-scheme: dark)").matches}`;
  const content = `${appearance} ${byId("charts").clientWidth} ${run.id} ${run.gates.length} ${run.measurements.length} ${JSON.stringify(run.ladder)}`;
  if (madeFor !== appearance) makePlots();
  byId("chart-ladderElo").querySelector("h2")?.replaceChildren(ladderTitle(run));
  if (drawnFor === content) return;
  [madeFor, drawnFor, drawn] = [appearance, content, panels.map((panel) => panel.points(run))];
  panels.forEach(({ title }, i) => { byId(`chart-${title}`).hidden = drawn[i].length === 0; });
  plots.forEach((plot, i) => {
    plot.setSize({ width: plot.root.parentElement?.clientWidth || 300, height });
    plot.setData([drawn[i].map((point) => point.generation), drawn[i].map((point) => point.value)]);
    plot.root.dataset.points = String(drawn[i].length);
  });
}
