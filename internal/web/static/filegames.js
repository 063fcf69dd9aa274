// Opening a record, a pasted text or a position, and finding a game in a file of many.
import { post } from "./api.js";
import { byId, control, html, on, setChoices, showError } from "./dom.js";
import { openGame, openSaved, sessions } from "./gameview.js";
import { gameChoices } from "./run.js";
import { entries, keepFile, lastFile, newKey } from "./storage.js";
import { resultText, word } from "./words.js";

/** More rows than this are found by searching, not by scrolling. */
const shownRows = 200;

/** The last file of many games. The server keeps none, so it is sent again for each game. @type {GameFile | undefined} */
let file;

/**
 * Opens a game in the tab of games. If the user has worked on the game from that origin before, that work opens instead.
 * @param {string} origin @param {() => Promise<View>} fetchView
 */
export async function study(origin, fetchView) {
  const before = (await entries()).find((entry) => entry.worked && entry.origin === origin);
  if (before) await openSaved(before);
  else openGame("games", await fetchView(), { origin });
  scrollTo({ top: 0 });
}

/** @param {string} name @param {ArrayBuffer} bytes @param {number} number @returns {Promise<OpenedFile>} */
const upload = (name, bytes, number) => post(`records?${new URLSearchParams({ name, number: String(number) })}`, new Blob([bytes]));

/** @param {File} chosen */
async function openFile(chosen) {
  const [id, name, bytes] = [newKey(), chosen.name, await chosen.arrayBuffer()];
  const { view, number, games = [] } = await upload(name, bytes, 0);
  file = games.length > 1 ? { id, name, bytes, games } : undefined;
  control("search").value = control("search-result").value = "";
  keepFile(file);
  await study(`${id}/${number}`, async () => view);
}

/** @param {string} game @param {string} fen */
export const openPosition = (game, fen = "") => study(newKey(), () => post("tables", { game, fen, study: true }));

async function openPasted() {
  const [game, text] = [control("paste-game").value, control("paste").value.trim()];
  if (text === "") throw new Error(word("nothingPasted"));
  const position = /^(?:position\s+)?(?:fen\s*[:：]?\s*)?((?:[^\s/:[]+\/){3,}.*?)(?:(?:\s+moves\b|\s*[\r\n])([^]*))?$/i.exec(text);
  const [fen, moves] = [position?.[1] ?? "", position?.[2]?.trim()];
  // The reader of records knows the many ways in which people copy a whole board of xiangqi.
  if (!position || (game === "xiangqi" && fen.split("/").length >= 10)) await openFile(new File([text], word("pasted")));
  else if (moves) await openFile(new File([`[Game "${game}"]\n[FEN "${fen}"]\n${moves}`], word("pasted")));
  else await openPosition(game, fen);
}

/** @param {string} text */
const folded = (text) => text.normalize("NFKC").toLowerCase();

export function drawFileGames() {
  setChoices("paste-game", gameChoices());
  byId("file-card").hidden = !file;
  if (!file) return;
  const { id, name, bytes, games } = file;
  const [terms, result] = [folded(control("search").value).split(/\s+/), control("search-result").value];
  const found = games.map((game, i) => ({ game, number: i + 1 })).filter(({ game }) => {
    const text = folded([...game.players, game.title, game.event, game.date, game.result].join(" "));
    return (result === "" || game.result === result) && terms.every((term) => text.includes(term));
  });
  const opened = sessions.get("games")?.slot.entry.origin;
  byId("file-name").textContent = name;
  byId("found").textContent = word(found.length > shownRows ? "foundSome" : "found", found.length, games.length, shownRows);
  byId("file-games").replaceChildren(...found.slice(0, shownRows).map(({ game, number }) => {
    const title = (game.flawed ? "⚠ " : "") + (game.players.filter(Boolean).join(" – ") || game.title);
    const row = html("button", { "aria-current": `${id}/${number}` === opened },
      html("span", {}, `${number}.`), html("span", {}, title, html("small", {}, `${game.event} ${game.date}`)), html("span", {}, resultText(game.result)));
    row.onclick = () => study(`${id}/${number}`, async () => (await upload(name, bytes, number)).view).catch(showError);
    return row;
  }));
}

export async function startFileGames() {
  file = await lastFile();
  on("choose-file", "click", () => byId("file").click());
  on("file", "change", async () => {
    const [chosen] = control("file").files ?? [];
    if (chosen) await openFile(chosen).finally(() => { control("file").value = ""; });
  });
  on("paste-form", "submit", openPasted);
  on("new-board", "click", () => openPosition(control("paste-game").value));
  on("search", "input", drawFileGames);
  on("search-result", "change", drawFileGames);
  document.addEventListener("opened", drawFileGames);
}
