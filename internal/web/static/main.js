// Starts the page, and switches its tabs and its language.
import { get } from "./api.js";
import { drawDesk, hasGame, openGame, refreshAnalysts, showDesk, startDesk } from "./desk.js";
import { byId, on, showError } from "./dom.js";
import { drawLibrary, startLibrary, visitLibrary } from "./library.js";
import { refreshRun, watchRun } from "./run.js";
import { drawSetup, newGame, startSetup } from "./setup.js";
import { drawTraining } from "./training.js";
import { switchLanguage, translatePage, word } from "./words.js";

function drawWords() {
  translatePage();
  byId("language").textContent = word("otherLanguage");
  drawSetup();
  drawLibrary();
  drawDesk();
  drawTraining();
}

async function showTab() {
  const tab = ["games", "training"].find((name) => location.hash === `#${name}`) ?? "play";
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = String(link.getAttribute("href") === `#${tab}`);
  for (const panel of document.querySelectorAll("[data-tab]")) panel.toggleAttribute("hidden", panel.getAttribute("data-tab") !== tab);
  byId("desk").hidden = tab === "training";
  byId("training-tab").hidden = tab !== "training";
  showDesk(tab);
  drawTraining();
  if (tab === "play" && !hasGame(tab)) await newGame();
  if (tab === "games") await visitLibrary(!hasGame(tab));
}

/** After a reload, a tab's game may still be open on the server. @param {string} tab */
async function resume(tab) {
  const id = sessionStorage.getItem(tab);
  if (id) await get(`tables/${id}`).then((view) => openGame(tab, view), () => sessionStorage.removeItem(tab));
}

// By now the token is in a cookie, and need not stay in view.
history.replaceState(null, "", location.pathname + location.hash);
translatePage();
await Promise.all([refreshRun().catch(showError), resume("play"), resume("games")]);
startDesk();
startSetup();
startLibrary();
drawWords();
on("language", "click", () => {
  switchLanguage();
  drawWords();
});
addEventListener("hashchange", () => showTab().catch(showError));
addEventListener("resize", drawTraining);
watchRun(() => {
  drawSetup();
  refreshAnalysts();
  drawTraining();
});
await showTab().catch(showError);
