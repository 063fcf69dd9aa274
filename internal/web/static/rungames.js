// The list of the run's games.
import { failedWith, get, post } from "./api.js";
import { byId, control, html, on, setChoices, showError } from "./dom.js";
import { study } from "./filegames.js";
import { sessions } from "./gameview.js";
import { answering, run } from "./run.js";
import { resultText, word } from "./words.js";

/** @type {GamePage} */
let listing = { shards: [], shard: "", games: [], older: false };
/** The run whose games are listed. */
let listedRun = "";

/** @param {string} shard @param {number} before */
async function loadListing(shard, before = 0) {
  /** @type {GamePage} */
  const page = await get(`stored?${new URLSearchParams({ shard, before: String(before), source: control("source").value })}`);
  listing = { ...page, games: before ? listing.games.concat(page.games) : page.games };
  drawRunGames();
}

/** @param {number} number */
const placeOf = (number) => `stored/${encodeURIComponent(listing.shard)}/${number}`;

/** @param {number} number */
const openStored = (number) => study(placeOf(number), () => post(placeOf(number)));

export function drawRunGames() {
  const opened = sessions.get("games")?.slot.entry.origin;
  byId("listing").hidden = !run.game;
  setChoices("shard", listing.shards.map((name) => [name, name.replace(/^\d{4}(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d).*/, "$1-$2 $3:$4:$5")]));
  control("shard").value = listing.shard;
  const rows = listing.games.map((game) => {
    const cells = [`#${game.number}`, game.candidate < 0 ? word(game.source) : word("candidateMoves", word(`moved${game.candidate}`)), word("shortGeneration", game.generation), word("plies", game.plies), resultText(game.result)];
    const row = html("button", { "aria-current": placeOf(game.number) === opened }, ...cells.map((text) => html("span", {}, text)));
    row.onclick = () => openStored(game.number).catch(showError);
    return row;
  });
  if (listing.older) {
    const more = html("button", {}, word("older"));
    more.onclick = () => loadListing(listing.shard, listing.games.at(-1)?.number).catch(showError);
    rows.push(more);
  }
  byId("stored").replaceChildren(...rows.length > 0 ? rows : [html("p", { class: "note" }, word("noGames"))]);
}

/** Lists the run's newest games. A list is stale if it is another run's, or if the server failed to send it. */
export async function listRunGames({ ifStale = false } = {}) {
  if (ifStale && (listedRun === run.id || !answering)) return;
  listedRun = run.id;
  if (!run.game) drawRunGames();
  else {
    await loadListing("").catch((error) => {
      if (!failedWith(error, 0)) throw error;
      listedRun = "";
    });
  }
}

/** Reports whether the run had a game to open. */
export async function openNewest() {
  await listRunGames().catch(showError);
  const [newest] = run.game ? listing.games : [];
  return newest !== undefined && openStored(newest.number).then(() => true, (error) => {
    if (failedWith(error, 0)) throw error;
    showError(error);
    return false;
  });
}

export function startRunGames() {
  on("source", "change", () => loadListing(listing.shard));
  on("shard", "change", () => loadListing(control("shard").value));
  on("newest", "click", () => loadListing(""));
  document.addEventListener("opened", drawRunGames);
}
