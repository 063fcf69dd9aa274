// The list of the games that the user has played or changed.
import { ask, byId, html, showError } from "./dom.js";
import { download, openSaved, sessions } from "./gameview.js";
import { networkName } from "./run.js";
import { deleteGame, entries, Slot, storage } from "./storage.js";
import { language, resultText, word } from "./words.js";

/** @param {Entry} entry */
function titleOf({ summary, tab }) {
  if (summary?.network) return word("chuhe", networkName(summary.network), summary.level ?? 0);
  return summary?.title || word(tab === "play" ? "twoPeople" : "untitled");
}

/** @type {(text: string, attributes: import("./dom.js").Attributes, action: () => Promise<unknown>) => HTMLElement} */
function button(text, attributes, action) {
  const element = html("button", attributes, text);
  element.onclick = () => action().catch(showError);
  return element;
}

/** @param {Entry} entry */
function rowOf(entry) {
  const { summary, tab, key, used } = entry;
  const isOpen = sessions.get(tab)?.slot.entry.key === key;
  const open = button(titleOf(entry), { "aria-current": isOpen, class: "open" }, async () => {
    await openSaved(entry);
    location.hash = tab;
    scrollTo({ top: 0 });
  });
  const facts = summary ? [word(summary.game), word("plies", summary.plies), resultText(summary.result)] : [];
  open.append(html("small", {}, [...facts, new Date(used).toLocaleDateString(language)].join(" · ")));
  const save = button("PGN", { title: word("savePGN") }, async () => {
    const slot = await Slot.load(entry);
    if (slot) download(slot.saved);
  });
  const remove = button(word("delete"), isOpen ? { class: "delete", disabled: "" } : { class: "delete" }, async () => {
    if (await ask(word("reallyForget", titleOf(entry)), [["yes", word("delete")], ["", word("keep")]])) await deleteGame(key);
  });
  return html("div", {}, open, save, remove);
}

export async function drawSavedGames() {
  const worked = (await entries()).filter((entry) => entry.worked);
  byId("saved-card").hidden = worked.length === 0;
  byId("saved-games").replaceChildren(...worked.map(rowOf));
}

export function startSavedGames() {
  storage.addEventListener("change", () => drawSavedGames().catch(showError));
  document.addEventListener("opened", () => drawSavedGames().catch(showError));
}
