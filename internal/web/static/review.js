// What a review says of the line in view, and of the move that led to the board.
import { byId, control } from "./dom.js";
import { markSigns, moveText } from "./movelist.js";
import { sideName } from "./players.js";
import { networkName, run } from "./run.js";
import { exactResult, percent, word } from "./words.js";

/** Returns the frame of the next marked move, going round at the end. Against the network, only the person's count. @param {View} view @param {number} ply */
export function nextMistake({ frames, networkSeat }, ply) {
  const places = frames.flatMap((frame, n) => frame.review?.mark && frames[n - 1].mover !== networkSeat ? [n] : []);
  return places.find((n) => n > ply) ?? places.at(0);
}

/** Returns what was better than the last move, if that is marked. @param {Frame} frame */
export const betterMove = ({ review }) => review?.mark ? [review.line[0].squares] : undefined;

/** @param {import("./session.js").Session} session */
export function showReview({ view, ply, reviewing, trouble }) {
  const moves = view.frames.length - 1;
  const judges = view.frames.flatMap(({ review }) => review ? [review.network] : []);
  const analyst = control("analyst").value.replace("champion", `gen-${run.state.champion}`);
  const done = judges.filter((network) => network === analyst).length;
  const playing = !view.study && view.result === "*";
  byId("game-view").classList.toggle("reviewed", judges.length > 0);
  // A game whose opponent is gone can go on against another.
  byId("reviewing").hidden = playing && !trouble;
  byId("review").hidden = playing || (!reviewing && done === moves);
  byId("review").textContent = reviewing ? word("stopReview", done, moves) : word(judges.length === moves ? "reviewAgain" : "review");
  byId("next-mistake").hidden = judges.length === 0;
  byId("to-study").hidden = view.study || playing;
  control("next-mistake").disabled = nextMistake(view, ply) === undefined;
  control("play-from").disabled = view.study ? !view.frames[ply].legal : ply === moves && !playing;
  const accuracies = (view.accuracy ?? []).flatMap((accuracy, seat) => accuracy === null ? [] : [`${sideName(view.frames[moves], seat)} ${accuracy.toFixed(1)}`]);
  byId("accuracy").textContent = accuracies.length > 0 ? word("accuracy", accuracies.join(" · ")) : "";
  byId("judge").textContent = judges.length > 0 ? word("judgedBy", Array.from(new Set(judges), networkName).join(", ")) : "";
  byId("remark").textContent = remark(view.frames[ply]);
}

/** @param {Frame} frame */
function remark({ review, last }) {
  if (!review || !last) return "";
  const { mark, best, played, exact, missedMate, line } = review;
  if (!mark) return exact ? word("exactKept", moveText(last), exactResult(played)) : "";
  const change = exact ? word("exactFall", exactResult(best), exactResult(played)) : word("expectedFall", percent(best), percent(played));
  return word("remark", moveText(last) + markSigns[mark], word(mark), change, missedMate ? word("missedMate", missedMate) : "", line.map(moveText).join(" "));
}
