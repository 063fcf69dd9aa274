// The controls that change a study's tree.
import { ask, byId, control, on } from "./dom.js";
import { plyText } from "./movelist.js";
import { word } from "./words.js";

/** Counts the plies that the line in view shares with the main line, or returns Infinity if it is that line. @param {View} view */
export function branchPly({ path }) {
  const ply = path.findIndex((choice) => choice > 0);
  return ply < 0 ? Infinity : ply;
}

/** @param {import("./session.js").Session} session */
export function showStudy({ view, ply, comment }) {
  byId("editing").hidden = byId("comment").hidden = !view.study;
  byId("main-line").hidden = branchPly(view) === Infinity;
  control("promote").disabled = branchPly(view) >= ply;
  control("delete").disabled = ply === 0;
  // Setting the same text again would move the caret.
  if (control("comment").value !== comment) control("comment").value = comment;
}

/** @param {import("./session.js").Session} session */
async function deleteMove(session) {
  const { view, ply } = session;
  const { last } = view.frames[ply];
  if (last && await ask(word("reallyDelete", plyText(last, view.game)), [["yes", word("delete")], ["", word("keep")]])) await session.act("delete", { ply }, ply - 1);
}

/** @param {() => import("./session.js").Session | undefined} shown */
export function startStudy(shown) {
  /** @type {(id: string, type: string, action: (session: import("./session.js").Session) => unknown) => void} */
  const handle = (id, type, action) => on(id, type, () => {
    const session = shown();
    return session && action(session);
  });
  handle("main-line", "click", (session) => session.act("select", { path: [] }, Math.min(branchPly(session.view), session.ply)));
  handle("promote", "click", (session) => session.act("promote", { ply: session.ply }, session.ply));
  handle("delete", "click", deleteMove);
  handle("comment", "input", (session) => { session.comment = control("comment").value; });
}
