// Starts the page, and switches its tabs and its language.
import { drawDesk, openGame, refreshAnalysts, showDesk, sittings, startDesk } from "./desk.js";
import { byId, on, showError } from "./dom.js";
import { drawLibrary, startLibrary, visitLibrary } from "./library.js";
import { refreshRun, watchRun } from "./run.js";
import { drawSetup, newGame, startSetup } from "./setup.js";
import { Sitting } from "./sitting.js";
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
  if (tab === "play" && !sittings.has(tab)) await newGame();
  if (tab === "games") await visitLibrary(!sittings.has(tab));
}

/** @param {string} tab */
async function resume(tab) {
  const before = await Sitting.remembered(tab).catch(showError);
  if (before) openGame(tab, before.view, before);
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
