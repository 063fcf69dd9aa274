// What is known of the run, kept fresh while the page is in view.
import { get } from "./api.js";
import { word } from "./words.js";

const pollMilliseconds = 2000;

/** Unlike the server's report, it has every gate so far. @type {RunReport} */
export let run = { game: "", state: { generation: 0, champion: 0, wall_seconds: 0 }, generations: [], gates: [], ladder: [], workers: [] };

export async function refreshRun() {
  const known = run.gates.at(-1)?.generation ?? 0;
  /** @type {RunReport} */
  const report = await get(`run?after=${known}`);
  // A count that has fallen means another run, which the next poll reads from its start.
  run = { ...report, gates: report.state.generation < known ? [] : run.gates.concat(report.gates) };
}

/** @param {() => void} changed */
export function watchRun(changed) {
  setTimeout(async () => {
    // When a run ends, its page stays as it was.
    if (!document.hidden) await refreshRun().then(changed, () => {});
    watchRun(changed);
  }, pollMilliseconds);
}

export const gameChoices = () => ["xiangqi", "jieqi", "banqi", "banqi-simple"].map((game) => [game, word(game)]);

/** @param {string} game */
export function networkChoices(game) {
  const choices = [["builtin", word("builtin")]];
  if (game !== run.game) return choices;
  return [...choices, ["champion", word("champion")], ...run.generations.toReversed().map((n) => [`gen-${n}`, word("generationN", n)])];
}
