// What a review says of a game, and of the moves next to the position on the board.
import { byId, control } from "./dom.js";
import { sideName } from "./players.js";
import { moveText, plyText, signs } from "./scoresheet.js";
import { percent, word } from "./words.js";

/** Returns the position before the next marked move, going round at the end. Against the network, only the person's count. @param {View} view @param {number} ply */
export function nextMistake({ frames, networkSeat }, ply) {
  const places = frames.flatMap((frame, n) => frames[n + 1]?.review?.mark && frame.mover !== networkSeat ? [n] : []);
  return places.find((n) => n > ply) ?? places.at(0);
}

/** Returns the better move, where the next one is marked. @param {View} view @param {number} ply */
export function betterMove({ frames }, ply) {
  const review = frames[ply + 1]?.review;
  return review?.mark ? [review.line[0].squares] : undefined;
}

/** @param {View} view @param {number} ply @param {boolean} running */
export function showReview(view, ply, running) {
  const moves = view.frames.length - 1;
  const done = view.frames.filter((frame) => frame.review).length;
  byId("reviewing").hidden = !view.study && view.result === "*";
  byId("review").hidden = !running && done === moves;
  byId("review").textContent = running ? word("stopReview", done, moves) : word("review");
  byId("next-mistake").hidden = done === 0;
  control("next-mistake").disabled = nextMistake(view, ply) === undefined;
  control("play-from").disabled = view.study ? !view.frames[ply].legal : ply === moves;
  const accuracies = (view.accuracy ?? []).flatMap((accuracy, seat) => accuracy === null ? [] : [`${sideName(view.frames[moves], seat)} ${accuracy.toFixed(1)}`]);
  byId("accuracy").textContent = accuracies.length > 0 ? word("accuracy", accuracies.join(" · ")) : "";
  byId("remark").textContent = remark(view, ply + 1) || remark(view, ply);
}

/** @param {View} view @param {number} n the frame to which the move led */
function remark({ frames, game }, n) {
  const review = frames[n]?.review;
  if (!review?.mark) return "";
  const mate = review.missedMate ? word("missedMate", review.missedMate) : "";
  return word("remark", plyText(frames[n], game) + signs[review.mark], word(review.mark), percent(review.best), percent(review.played), mate, review.line.map(moveText).join(" "));
}
