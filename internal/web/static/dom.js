// Making and finding elements. Text is only ever added as text.

/** @typedef {Record<string, string | number | boolean>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** Finds an element that has a value or can be disabled. @param {string} id */
export const control = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Gives a menu its choices, and keeps the chosen one if that is still there.
 * @param {string} id
 * @param {string[][]} choices each a value and its text
 */
export function setChoices(id, choices) {
  const menu = control(id);
  const key = JSON.stringify(choices);
  if (menu.dataset.choices === key) return;
  const chosen = menu.dataset.choices ? menu.value : null;
  menu.dataset.choices = key;
  menu.replaceChildren(...choices.map(([value, text]) => html("option", { value }, text)));
  if (chosen !== null && choices.some(([value]) => value === chosen)) menu.value = chosen;
}

let errorTimer = 0;

/** @param {unknown} error */
export function showError(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  const box = byId("error");
  box.textContent = error instanceof Error ? error.message : String(error);
  box.hidden = false;
  box.onclick = () => { box.hidden = true; };
  clearTimeout(errorTimer);
  errorTimer = setTimeout(() => { box.hidden = true; }, 10_000);
}

/**
 * Handles an event, and shows the error if the action fails.
 * @param {string} id
 * @param {string} type
 * @param {() => unknown} action
 */
export function on(id, type, action) {
  byId(id).addEventListener(type, (event) => {
    if (type === "submit") event.preventDefault();
    byId("error").hidden = true;
    (async () => action())().catch(showError);
  });
}

/**
 * Asks a question, and returns the value of the answer, or "" if it is dismissed.
 * @param {string} question
 * @param {string[][]} answers each a value and its text
 * @returns {Promise<string>}
 */
export function ask(question, answers) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("question"));
  byId("question-text").textContent = question;
  byId("answers").replaceChildren(...answers.map(([value, text]) => html("button", value ? { value } : { value, autofocus: "" }, text)));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => { dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }); });
}
