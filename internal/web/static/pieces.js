// How a piece looks and what it is called.
import { svg } from "./dom.js";
import { word } from "./words.js";

/** Each kind's FEN letters, its red and black characters, and its icon. */
const kinds = [
  { name: "king", letters: "kg", characters: "帥將", icon: "M-19 10L-24-15-11-3 0-23 11-3 24-15 19 10ZM-19 14H19V20H-19Z" },
  { name: "advisor", letters: "a", characters: "仕士", icon: "M0-24Q9-17 19-17V0Q18 16 0 25-18 16-19 0V-17Q-9-17 0-24ZM0-11L-8 0 0 11 8 0Z" },
  { name: "elephant", letters: "be", characters: "相象", icon: "M-9-16Q0-23 9-16 27-24 26-5 24 10 11 6L5 11V17Q6 21 13 18V24Q-5 29-5 16V11L-11 6Q-24 10-26-5-27-24-9-16ZM-8-7v4h4v-4ZM4-7v4h4v-4Z" },
  { name: "rook", letters: "r", characters: "俥車", icon: "M-17-21H-9V-15H-4V-21H4V-15H9V-21H17V-9L11-4V11L18 16V21H-18V16L-11 11V-4L-17-9Z" },
  { name: "horse", letters: "nh", characters: "傌馬", icon: "M-13 22Q-13 9-1-1L-9 1-16 7-23 1-11-16-9-25-2-19Q22-17 19 22ZM-9-11v4h4v-4Z" },
  { name: "cannon", letters: "c", characters: "炮砲", icon: "M-20-4L18-22 24-11 4 2A14 14 0 0 0-17 10Q-27 6-20-4ZM-15 13a11 11 0 1 0 22 0a11 11 0 1 0-22 0ZM-8 13a4 4 0 1 0 8 0a4 4 0 1 0-8 0Z" },
  { name: "pawn", letters: "ps", characters: "兵卒", icon: "M-5-4A10 10 0 1 1 5-4Q6 9 15 15V21H-15V15Q-6 9-5-4Z" },
];

const coveredPattern = "M0-21Q5-5 21 0 5 5 0 21-5 5-21 0-5-5 0-21Z";

export const look = { icons: localStorage.getItem("icons") === "true" };

/** @param {string} game */
export const isBanqi = (game) => game.startsWith("banqi");

/** @param {string} letter */
const kindOf = (letter) => kinds.find((kind) => kind.letters.includes(letter.toLowerCase()));

/** A covered piece of banqi has no colour yet. @param {string} letter @param {string} game */
export function colourOf(letter, game) {
  if (isBanqi(game) && !kindOf(letter)) return "neutral";
  return letter === letter.toUpperCase() ? "red" : "black";
}

/** @param {string} letter @param {string} game */
export function pieceName(letter, game) {
  if (letter === ".") return word("empty");
  const colour = colourOf(letter, game);
  return `${colour === "neutral" ? "" : word(colour)} ${word(kindOf(letter)?.name ?? "covered")}`.trim();
}

/** A covered piece has none. @param {string} letter */
export const pieceCharacter = (letter) => kindOf(letter)?.characters[letter === letter.toUpperCase() ? 0 : 1] ?? "";

/** Returns a piece's character, or its name where pieces are icons. @param {string} letter @param {string} game */
export function pieceSign(letter, game) {
  return look.icons ? pieceName(letter, game) : pieceCharacter(letter);
}

/** Draws a piece about the origin, to fit a square of 100. @param {string} letter @param {string} game */
export function drawPiece(letter, game) {
  const kind = kindOf(letter);
  const colour = colourOf(letter, game);
  let emblem = svg("path", { class: "ring", d: coveredPattern });
  if (kind && look.icons) emblem = svg("path", { class: "icon", d: kind.icon });
  else if (kind) emblem = svg("text", { y: 18 }, pieceCharacter(letter));
  return svg("g", { class: `piece ${colour}${kind ? "" : " covered"}` },
    svg("circle", { class: "shadow", cx: 2, cy: 6, r: 44 }),
    svg("circle", { class: "side", cy: 3, r: 43.5 }),
    svg("circle", { class: "face", r: 43 }),
    svg("circle", { class: "ring", r: 36 }),
    emblem);
}
