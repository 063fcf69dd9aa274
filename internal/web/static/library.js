// Choosing a game to study: one of the run's, a record, or a position.
import { get, post } from "./api.js";
import { openGame } from "./desk.js";
import { byId, control, html, on, setChoices, showError } from "./dom.js";
import { gameChoices, run } from "./run.js";
import { word } from "./words.js";

/** @type {Shelf} */
let shelf = { shards: [], shard: "", games: [], older: false };
let opened = "";
/** The file stays here, and is sent again for another of its games. */
let record = new File([], "");

/** @param {View} view @param {string} stored the game's place in the run, if it has one */
function study(view, stored = "") {
  opened = stored;
  openGame("games", view);
  byId("record-choice").hidden = (view.games ?? 0) < 2;
  byId("record-count").textContent = `/ ${view.games}`;
  control("record-number").max = String(view.games);
  drawLibrary();
  scrollTo({ top: 0 });
}

/** @param {string} place */
async function openStored(place) {
  study(await post(`stored/${place}`), place);
}

/** @param {File} file @param {string} number */
async function openRecord(file, number = "1") {
  study(await post(`records?${new URLSearchParams({ name: file.name, number })}`, file));
  record = file;
  control("record-number").value = number;
}

async function openPasted() {
  const text = control("paste").value.trim();
  const isPosition = /^(?:\w+\/){3,}\w+(?:\s.*)?$/.test(text) || text === "";
  if (isPosition) study(await post("tables", { game: control("paste-game").value, fen: text, study: true }));
  else await openRecord(new File([text], word("games")));
}

/** @param {string} shard @param {number} before */
async function loadShelf(shard, before = 0) {
  /** @type {Shelf} */
  const page = await get(`stored?${new URLSearchParams({ shard, before: String(before), source: control("source").value })}`);
  shelf = { ...page, games: before ? shelf.games.concat(page.games) : page.games };
  drawLibrary();
}

/** @param {number} number */
const placeOf = (number) => `${encodeURIComponent(shelf.shard)}/${number}`;

export function drawLibrary() {
  setChoices("paste-game", gameChoices());
  setChoices("shard", shelf.shards.map((name) => [name, name.replace(/^\d{4}(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d).*/, "$1-$2 $3:$4:$5")]));
  control("shard").value = shelf.shard;
  const rows = shelf.games.map((game) => {
    const cells = [`#${game.number}`, word(game.source), word("shortGeneration", game.generation), word("plies", game.positions), game.result.replaceAll("1/2", "½")];
    const row = html("button", { "aria-current": placeOf(game.number) === opened }, ...cells.map((text) => html("span", {}, text)));
    row.onclick = () => openStored(placeOf(game.number)).catch(showError);
    return row;
  });
  if (shelf.older) {
    const more = html("button", {}, word("older"));
    more.onclick = () => loadShelf(shelf.shard, shelf.games.at(-1)?.number).catch(showError);
    rows.push(more);
  }
  byId("stored").replaceChildren(...rows.length > 0 ? rows : [html("p", { class: "note" }, word("noGames"))]);
}

/** Lists the run's newest games. @param {boolean} empty whether the tab still needs a game */
export async function visitLibrary(empty) {
  byId("shelf").hidden = !run.game;
  if (run.game) await loadShelf("").catch(showError);
  if (!empty) return;
  if (shelf.games.length > 0) await openStored(placeOf(shelf.games[0].number));
  else study(await post("tables", { game: run.game || "xiangqi", study: true }));
}

export function startLibrary() {
  on("source", "change", () => loadShelf(shelf.shard));
  on("shard", "change", () => loadShelf(control("shard").value));
  on("newest", "click", () => loadShelf(""));
  on("choose-file", "click", () => byId("file").click());
  on("file", "change", async () => {
    const [file] = control("file").files ?? [];
    control("file").value = "";
    if (file) await openRecord(file);
  });
  on("record-number", "change", () => openRecord(record, control("record-number").value));
  on("paste-form", "submit", openPasted);
}
