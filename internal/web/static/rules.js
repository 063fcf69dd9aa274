// The rules of each game, in brief and with their pieces.
import { byId, html, svg } from "./dom.js";
import { drawPiece, look, pieceName } from "./pieces.js";
import { language, word } from "./words.js";

/** Each rule is its text's key and its picture, in which a letter is a piece. @type {Record<string, string[][]>} */
const rules = {
  xiangqi: [
    ["ruleAim", ""], ["ruleGeneral", "Kk"], ["ruleAdvisor", "Aa"], ["ruleElephant", "Bb"], ["ruleHorse", "Nn"],
    ["ruleChariot", "Rr"], ["ruleCannon", "Cc"], ["rulePawn", "Pp"], ["ruleXiangqiEnd", ""], ["ruleNotation", ""],
  ],
  banqi: [["ruleFlip", "X→h"], ["ruleColour", ""], ["ruleRanks", "G>A>E>R>H>S"], ["ruleSoldier", "S→g"], ["ruleJump", "C·X·→g"], ["ruleBanqiEnd", ""]],
  "banqi-simple": [["ruleFlip", "X→h"], ["ruleFirstIsRed", ""], ["ruleRanks", "G>A>E>R>H>C>S"], ["ruleSoldier", "S→g"], ["ruleSimpleEnd", ""]],
  jieqi: [["ruleShuffled", "XXXKXXX"], ["ruleCovered", "X→N"], ["ruleFree", "AB"], ["ruleSecret", "R→x"], ["ruleJieqiEnd", ""]],
};

let drawnFor = "";

/** @param {View} view */
export function showRules({ game, study, networkSeat }) {
  const sharedScreen = !study && networkSeat < 0;
  const content = `${game} ${language} ${look.icons} ${sharedScreen}`;
  if (drawnFor === content) return;
  drawnFor = content;
  // Someone who has closed a game's card knows its rules.
  const card = /** @type {HTMLDetailsElement} */ (byId("rules-card"));
  card.open = localStorage.getItem(`${game} rules`) !== "closed";
  card.ontoggle = () => localStorage.setItem(`${game} rules`, card.open ? "open" : "closed");
  byId("rules-title").textContent = word("rulesOf", word(game));
  byId("rules").className = game;
  byId("rules").replaceChildren(...rules[game].map(([key, picture]) => html("p", {},
    html("span", {}, word(key === "ruleSecret" && sharedScreen ? "ruleSharedScreen" : key)),
    html("span", { class: "picture" }, ...Array.from(picture, (sign) =>
      /\w/.test(sign) ? svg("svg", { viewBox: "-50 -48 100 100", role: "img", "aria-label": pieceName(sign, game) }, drawPiece(sign, game)) : sign)))));
}
