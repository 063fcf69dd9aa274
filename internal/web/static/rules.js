// The rules of the games with covered pieces, in brief and with their pieces.
import { byId, html, svg } from "./dom.js";
import { drawPiece, look, pieceName } from "./pieces.js";
import { language, word } from "./words.js";

/** Each rule is its text's key and its picture, in which a letter is a piece. @type {Record<string, string[][] | undefined>} */
const rules = {
  banqi: [["ruleFlip", "X→h"], ["ruleColour", ""], ["ruleRanks", "G>A>E>R>H>S"], ["ruleSoldier", "S→g"], ["ruleJump", "C·X·→g"], ["ruleBanqiEnd", ""]],
  "banqi-simple": [["ruleFlip", "X→h"], ["ruleFirstIsRed", ""], ["ruleRanks", "G>A>E>R>H>C>S"], ["ruleSoldier", "S→g"], ["ruleSimpleEnd", ""]],
  jieqi: [["ruleShuffled", "XXXKXXX"], ["ruleCovered", "X→N"], ["ruleFree", "AB"], ["ruleSecret", "R→x"], ["ruleJieqiEnd", ""]],
};

let drawnFor = "";

/** @param {string} game */
export function showRules(game) {
  const content = `${game} ${language} ${look.icons}`;
  if (drawnFor === content) return;
  if (!drawnFor.startsWith(`${game} `)) byId("rules-card").toggleAttribute("open", true);
  drawnFor = content;
  byId("rules-card").hidden = !rules[game];
  byId("rules-title").textContent = word("rulesOf", word(game));
  byId("rules").replaceChildren(...(rules[game] ?? []).map(([key, picture]) => html("p", {}, word(key), html("span", { class: "picture" },
    ...Array.from(picture, (sign) => /\w/.test(sign) ? svg("svg", { viewBox: "-50 -48 100 100", role: "img", "aria-label": pieceName(sign, game) }, drawPiece(sign, game)) : sign)))));
}
