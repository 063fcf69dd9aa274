// What is known of the run, kept fresh while the page is in view.
import { get } from "./api.js";
import { word } from "./words.js";

const pollMilliseconds = 2000;

/** Unlike the server's report, it has every gate so far. @type {RunReport} */
export let run = {
  game: "", id: "", running: false, games: 0, positions: 0,
  state: { generation: 0, champion: 0, wall_seconds: 0 }, generations: [], gates: [], measurements: [], ladder: [], ladder_zero: "", workers: [],
};
/** Whether the last poll was answered. */
export let answering = true;

export async function refreshRun() {
  const known = run.gates.at(-1)?.generation ?? 0;
  /** @type {RunReport} */
  const report = await get(`run?after=${known}`);
  const same = report.id === run.id && report.state.generation >= known;
  if (same || known === 0) run = { ...report, gates: run.gates.concat(report.gates) };
  else run = await get("run");
}

/** @param {() => void} changed */
export function watchRun(changed) {
  setTimeout(async () => {
    if (!document.hidden) {
      answering = await refreshRun().then(() => true, () => false);
      changed();
    }
    watchRun(changed);
  }, pollMilliseconds);
}

/** @param {string} name as in a request */
export const networkName = (name) => name.startsWith("gen-") ? word("generationN", name.slice(4)) : word(name);

export const gameChoices = () => ["xiangqi", "jieqi", "banqi", "banqi-simple"].map((game) => [game, word(game)]);

/** @param {string} game */
export function networkChoices(game) {
  const choices = [["builtin", word("builtin")]];
  if (game !== run.game) return choices;
  return [...choices, ["champion", word("champion")], ...run.generations.toReversed().map((n) => [`gen-${n}`, word("generationN", n)])];
}
