// The page's language.
import { dictionary } from "./dictionary.js";

/** @type {"en" | "zh"} */
export let language = (localStorage.getItem("language") ?? navigator.language).startsWith("zh") ? "zh" : "en";

/**
 * Returns a text with its {} filled in. An unknown key stands for itself.
 * @param {string} key
 * @param {(string | number)[]} values
 */
export function word(key, ...values) {
  if (!Object.hasOwn(dictionary, key)) return key;
  return dictionary[key][language === "en" ? 0 : 1].replaceAll("{}", () => String(values.shift()));
}

export function switchLanguage() {
  language = language === "en" ? "zh" : "en";
  localStorage.setItem("language", language);
}

/** Puts the words into the page's fixed elements. */
export function translatePage() {
  document.documentElement.lang = language === "en" ? "en" : "zh-Hans";
  for (const element of document.querySelectorAll("[data-word]")) {
    element.textContent = word(element.getAttribute("data-word") ?? "");
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    const text = word(element.getAttribute("data-label") ?? "");
    element.setAttribute("aria-label", text);
    if (element.matches("input, textarea")) element.setAttribute("placeholder", text);
    if (element.matches("button, select")) element.setAttribute("title", text);
  }
}

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** Names a result that is certain. @param {number} score the mover's, from 0 to 1 */
export const exactResult = (score) => word(["exactLoss", "exactDraw", "exactWin"][Math.round(2 * score)]);

/** @param {string} result as in PGN */
export const resultText = (result) => result.replaceAll("1/2", "½");

/** @param {number} n */
const pad = (n) => String(n % 60).padStart(2, "0");

/** @param {number} seconds */
export function duration(seconds) {
  const whole = Math.ceil(seconds);
  const minutes = Math.floor(whole / 60);
  return minutes < 60 ? `${minutes}:${pad(whole)}` : `${Math.floor(minutes / 60)}:${pad(minutes)}:${pad(whole)}`;
}

/** @param {number} n */
export const signed = (n) => n.toLocaleString(language, { maximumFractionDigits: 0, signDisplay: "exceptZero" });

/** Gives a rating with its margin, or the bound that holds. @type {(elo?: number | null, margin?: number | null, bound?: string) => string} */
export function lead(elo, margin, bound) {
  if (typeof elo !== "number" || typeof margin !== "number" || bound === "unknown") return word("notMeasured");
  if (bound === "at_least") return `≥ ${signed(elo - margin)}`;
  if (bound === "at_most") return `≤ ${signed(elo + margin)}`;
  return `${signed(elo)} ± ${Math.round(margin)}`;
}
