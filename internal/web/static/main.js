// Starts the page, and switches its tabs and its language.
import { byId, on, showError } from "./dom.js";
import { drawFileGames, openPosition, startFileGames } from "./filegames.js";
import { drawGameView, refreshAnalysts, showGameView, shown, startGameView } from "./gameview.js";
import { refreshRun, run, watchRun } from "./run.js";
import { drawRunGames, listRunGames, openNewest, startRunGames } from "./rungames.js";
import { drawSavedGames, startSavedGames } from "./savedgames.js";
import { drawSetup, firstGame, startSetup } from "./setup.js";
import { openStorage } from "./storage.js";
import { startStudy } from "./study.js";
import { drawTraining } from "./training.js";
import { switchLanguage, translatePage, word } from "./words.js";

function drawWords() {
  translatePage();
  byId("language").textContent = word("otherLanguage");
  drawSetup();
  drawRunGames();
  drawFileGames();
  drawSavedGames().catch(showError);
  drawGameView();
  drawTraining();
}

/** What each tab with a board does when it has no game yet. @type {Record<string, (() => Promise<void>) | undefined>} */
const beginnings = {
  play: firstGame,
  games: async () => {
    if (!await openNewest()) await openPosition(run.game || "xiangqi");
  },
};

async function showTab() {
  const tab = ["games", "training"].find((name) => location.hash === `#${name}`) ?? "play";
  for (const link of document.querySelectorAll("nav a")) link.setAttribute("aria-current", String(link.getAttribute("href") === `#${tab}`));
  byId("game-view").dataset.tab = tab;
  byId("game-view").hidden = tab === "training";
  byId("training-tab").hidden = tab !== "training";
  drawTraining();
  await showGameView(tab, beginnings[tab]);
  if (tab === "games") await listRunGames();
}

// By now the token is in a cookie, and need not stay in view.
history.replaceState(null, "", location.pathname + location.hash);
translatePage();
// The tab's game says so if the server does not answer.
await Promise.all([refreshRun().catch(() => {}), openStorage().catch(showError)]);
startGameView();
startStudy(() => shown);
startSetup();
startRunGames();
await startFileGames();
startSavedGames();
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
  if (location.hash === "#games") listRunGames({ ifStale: true }).catch(showError);
});
await showTab().catch(showError);
