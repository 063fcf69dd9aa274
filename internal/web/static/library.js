// Choosing a game to study: one of the run's, a record, or a position.
import { get, post } from "./api.js";
import { openGame, sittings } from "./desk.js";
import { byId, control, html, on, setChoices, showError } from "./dom.js";
import { gameChoices, run } from "./run.js";
import { word } from "./words.js";

/** @type {GamePage} */
let listing = { shards: [], shard: "", games: [], older: false };
let opened = sessionStorage.getItem("stored") ?? "";

/** @param {View} view @param {string} stored the game's place in the run, if it has one */
function study(view, stored = "") {
  sessionStorage.setItem("stored", opened = stored);
  openGame("games", view);
  byId("record-games").hidden = (view.games ?? 0) < 2;
  drawLibrary();
  scrollTo({ top: 0 });
}

/** @param {string} place */
async function openStored(place) {
  study(await post(`stored/${place}`), place);
}

/** @param {File} file */
async function openRecord(file) {
  study(await post(`records?${new URLSearchParams({ name: file.name })}`, file));
  await listRecords();
}

async function listRecords() {
  const view = sittings.get("games")?.view;
  /** @type {ListedGame[]} */
  const games = view?.games ? await get(`tables/${view.id}/games`) : [];
  byId("record-games").hidden = games.length < 2;
  setChoices("record-games", games.map(({ title, result, flawed }, i) => [String(i + 1), `${i + 1}. ${flawed ? "⚠ " : ""}${title}  ${result.replaceAll("1/2", "½")}`]));
  control("record-games").value = String(view?.number);
}

async function openPasted() {
  const [game, text] = [control("paste-game").value, control("paste").value.trim()];
  const position = /^(?:position\s+)?(?:fen\s*[:：]?\s*)?((?:[^\s/:[]+\/){3,}.*?)(?:(?:\s+moves\b|\s*[\r\n])([^]*))?$/i.exec(text);
  const [fen, moves] = [position?.[1] ?? "", position?.[2]?.trim()];
  if (text === "" || (position && !moves)) study(await post("tables", { game, fen, study: true }));
  else await openRecord(new File([position ? `[Game "${game}"]\n[FEN "${fen}"]\n${moves}` : text], word("pasted")));
}

/** @param {string} shard @param {number} before */
async function loadListing(shard, before = 0) {
  /** @type {GamePage} */
  const page = await get(`stored?${new URLSearchParams({ shard, before: String(before), source: control("source").value })}`);
  listing = { ...page, games: before ? listing.games.concat(page.games) : page.games };
  drawLibrary();
}

/** @param {number} number */
const placeOf = (number) => `${encodeURIComponent(listing.shard)}/${number}`;

export function drawLibrary() {
  setChoices("paste-game", gameChoices());
  setChoices("shard", listing.shards.map((name) => [name, name.replace(/^\d{4}(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d).*/, "$1-$2 $3:$4:$5")]));
  control("shard").value = listing.shard;
  const rows = listing.games.map((game) => {
    const cells = [`#${game.number}`, game.candidate < 0 ? word(game.source) : word("candidateMoves", word(`moved${game.candidate}`)), word("shortGeneration", game.generation), word("plies", game.plies), game.result.replaceAll("1/2", "½")];
    const row = html("button", { "aria-current": placeOf(game.number) === opened }, ...cells.map((text) => html("span", {}, text)));
    row.onclick = () => openStored(placeOf(game.number)).catch(showError);
    return row;
  });
  if (listing.older) {
    const more = html("button", {}, word("older"));
    more.onclick = () => loadListing(listing.shard, listing.games.at(-1)?.number).catch(showError);
    rows.push(more);
  }
  byId("stored").replaceChildren(...rows.length > 0 ? rows : [html("p", { class: "note" }, word("noGames"))]);
}

/** Lists the run's newest games. @param {boolean} empty whether the tab still needs a game */
export async function visitLibrary(empty) {
  byId("listing").hidden = !run.game;
  if (run.game) await loadListing("").catch(showError);
  if (!empty) return listRecords();
  if (listing.games.length > 0) return openStored(placeOf(listing.games[0].number));
  return study(await post("tables", { game: run.game || "xiangqi", study: true }));
}

export function startLibrary() {
  on("source", "change", () => loadListing(listing.shard));
  on("shard", "change", () => loadListing(control("shard").value));
  on("newest", "click", () => loadListing(""));
  on("choose-file", "click", () => byId("file").click());
  on("file", "change", async () => {
    const [file] = control("file").files ?? [];
    control("file").value = "";
    if (file) await openRecord(file);
  });
  on("record-games", "change", async () => study(await post(`tables/${sittings.get("games")?.view.id}/games/${control("record-games").value}`)));
  on("paste-form", "submit", openPasted);
}
