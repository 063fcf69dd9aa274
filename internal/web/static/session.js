// One open game, kept in step with the server and with its slot in the browser's store.
import { failedWith, get, getBytes, post, remove, stream } from "./api.js";
import { showError } from "./dom.js";
import { keepNetwork, storedNetwork } from "./storage.js";

/** A reply waits this long, so that the move before it can be seen. */
const replyPause = 300;
const typingPause = 400;
export const reconnectPause = 2000;

/** @type {(path: number[], start: number[]) => boolean} */
const beginsWith = (path, start) => start.every((choice, i) => path[i] === choice);

/** @type {(a: SavedGame, b: SavedGame) => boolean} */
const sameGame = (a, b) => a.record === b.record && JSON.stringify({ ...a, record: "" }) === JSON.stringify({ ...b, record: "" });

/** Gives a stored game to the server. @param {import("./storage.js").Slot} slot @param {object} [changes] */
export const restore = ({ saved, entry }, changes) => post("restore", { ...saved, path: entry.path, seconds: entry.seconds, ...changes });

export class Session {
  /** The frame on the board. */
  ply = 0;
  /** Why the game cannot go on for now: the server has failed to answer, or the network to move. @type {unknown} */
  trouble;
  /** @type {AbortController | undefined} */
  reviewing;
  /** When the view came, by performance.now. */
  #received = performance.now();
  #reply = new AbortController();
  #reconnectTimer = 0;
  #typingTimer = 0;
  #closed = false;
  /** Requests that change the game go one at a time, in order. @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Promise<void> | undefined} */
  #restoring;
  #changed;

  /** @param {import("./storage.js").Slot} slot @param {View} view @param {(session: Session, advanced: boolean) => void} changed */
  constructor(slot, view, changed) {
    this.slot = slot;
    this.view = view;
    this.#changed = changed;
  }

  start() {
    this.ply = this.slot.entry.ply;
    this.#update(this.view, this.ply, false);
    this.sendComments();
    const { checksum } = this.slot.saved.setup;
    // Without a copy, the game goes on for as long as the run has the network.
    if (checksum) keepNetwork(checksum, () => getBytes(`tables/${this.view.id}/opponent`)).catch(() => {});
  }

  get lastPly() {
    return this.view.frames.length - 1;
  }

  get nearSeat() {
    return this.slot.entry.nearSeat;
  }

  /** What each seat has left now, if there is a clock. */
  get seconds() {
    const { clock, frames } = this.view;
    const elapsed = clock?.running ? (performance.now() - this.#received) / 1000 : 0;
    return clock?.seconds.map((seconds, seat) => seat === frames.at(-1)?.mover ? Math.max(seconds - elapsed, 0) : seconds);
  }

  /** The comment on the frame, with what has been typed and not yet sent. */
  get comment() {
    return this.slot.entry.drafts?.[this.#place()] ?? this.view.frames[this.ply].comment ?? "";
  }

  set comment(text) {
    this.slot.keep({ drafts: { ...this.slot.entry.drafts, [this.#place()]: text }, worked: true });
    clearTimeout(this.#typingTimer);
    this.#typingTimer = setTimeout(() => this.sendComments(), typingPause);
  }

  #place() {
    return JSON.stringify(this.view.path.slice(0, this.ply));
  }

  /** @param {number} ply */
  go(ply, advanced = ply === this.ply + 1 && ply <= this.lastPly) {
    this.ply = Math.min(Math.max(ply, 0), this.lastPly);
    this.slot.keep({ ply: this.ply, used: Date.now() });
    this.#changed(this, advanced);
  }

  /** Goes to a ply of any line. @param {number[]} path */
  async select(path, ply = path.length) {
    if (beginsWith(this.view.path, path)) this.go(ply);
    else await this.act("select", { path }, ply);
  }

  flip() {
    this.slot.keep({ nearSeat: 1 - this.nearSeat });
    this.#changed(this, false);
  }

  /** Stores the running clock. The server has the last word on time, so a clock at zero only asks it. */
  async tick() {
    const { seconds } = this;
    if (!seconds || !this.view.clock?.running) return;
    if (String(seconds.map(Math.ceil)) !== String(this.slot.entry.seconds?.map(Math.ceil))) this.slot.keep({ seconds });
    if (seconds.includes(0)) await this.refresh();
  }

  close() {
    this.#closed = true;
    this.#reply.abort();
    this.reviewing?.abort();
    remove(`tables/${this.view.id}`).catch(() => {});
  }

  /** @param {View} view @param {number} ply @param {boolean} isWork whether a change to a study is the user's */
  #update(view, ply = view.frames.length - 1, isWork = true) {
    if (this.#closed) return;
    const advanced = ply === this.ply + 1;
    this.#reply.abort();
    clearTimeout(this.#reconnectTimer);
    [this.view, this.#received, this.trouble] = [view, performance.now(), undefined];
    const saved = view.saved && !sameGame(view.saved, this.slot.saved) ? view.saved : undefined;
    const worked = view.study ? isWork && saved !== undefined : view.canTakeBack || view.result !== "*";
    this.slot.keep({ path: view.path, seconds: view.clock?.seconds, worked: this.slot.entry.worked || worked, summary: summaryOf(view, saved ?? this.slot.saved) }, saved);
    this.go(ply, advanced);
    if (view.result === "*" && view.frames[this.lastPly].mover === view.networkSeat) this.#awaitReply();
  }

  /** Takes a newer view, and leaves someone who is looking at an earlier move there. @param {View} view */
  #follow(view) {
    this.#update(view, this.ply === this.lastPly && !view.study ? undefined : this.ply);
  }

  async #awaitReply() {
    const { signal } = this.#reply = new AbortController();
    try {
      const pause = new Promise((resolve) => { setTimeout(resolve, this.view.clock ? 0 : replyPause); });
      const [view] = await Promise.all([this.atTable((table) => this.#askForReply(table, signal)), pause]);
      if (!signal.aborted) this.#follow(view);
    } catch (error) {
      if (!signal.aborted) this.#stall(error);
    }
  }

  /** Gives the server the stored opponent, if its run no longer has that. @param {string} table @param {AbortSignal} signal @returns {Promise<View>} */
  #askForReply(table, signal) {
    return post(`${table}/reply`, {}, signal).catch(async (error) => {
      const network = failedWith(error, "noOpponent") && await storedNetwork(this.slot.saved.setup.checksum ?? 0);
      if (!network) throw error;
      await post(`${table}/opponent`, new Blob([network]), signal);
      return post(`${table}/reply`, {}, signal);
    });
  }

  /** Makes a request, and again with the stored game if the server has forgotten it. @template T @param {(table: string) => Promise<T>} request */
  async atTable(request) {
    const { id } = this.view;
    try {
      return await request(`tables/${id}`);
    } catch (error) {
      if (!failedWith(error, "closed") || this.#closed) throw error;
      if (this.view.id === id) await (this.#restoring ??= this.#restore());
      return request(`tables/${this.view.id}`);
    }
  }

  async #restore() {
    try {
      this.view = await restore(this.slot, { seconds: this.seconds });
      this.#received = performance.now();
    } finally {
      this.#restoring = undefined;
    }
  }

  /** Runs a task after those before it, and after any typed comments are sent. @param {() => Promise<void>} task */
  #inTurn(task) {
    const done = this.#queue.then(() => this.#closed ? undefined : this.#flushDrafts().then(task));
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @returns {Promise<void>} */
  async #flushDrafts() {
    const [draft] = Object.entries(this.slot.entry.drafts ?? {});
    if (!draft || this.#closed) return;
    const [place, comment] = draft;
    const forget = () => {
      const { [place]: latest, ...others } = this.slot.entry.drafts ?? {};
      if (latest === comment && !this.#closed) this.slot.entry.drafts = others;
    };
    const view = await this.atTable((table) => post(`${table}/comment`, { path: JSON.parse(place), comment })).catch((error) => {
      // A comment that is too long must not hold up all that follows.
      if (failedWith(error, 413) || failedWith(error, 400)) forget();
      throw error;
    });
    forget();
    this.#follow(view);
    await this.#flushDrafts();
  }

  sendComments() {
    return this.#inTurn(async () => {}).catch((error) => this.#stall(error));
  }

  /** @param {string} action @param {{move?: string, ply?: number, path?: number[], seat?: number}} order @param {number} [ply] the frame to show then, if not the last */
  async act(action, order = {}, ply = undefined) {
    try {
      await this.#inTurn(async () => this.#update(await this.atTable((table) => post(`${table}/${action}`, order)), ply));
    } catch (error) {
      // The server may have made the move, and only its answer was lost.
      if (failedWith(error, 0)) await this.refresh();
      else if (failedWith(error, 409)) await this.refresh().then(() => showError(error));
      else {
        this.#changed(this, false);
        throw error;
      }
    }
  }

  refresh() {
    return this.#inTurn(async () => this.#follow(await this.atTable(get))).catch((error) => this.#stall(error));
  }

  /** @param {unknown} error */
  #stall(error) {
    if (this.#closed) return;
    // Nobody can move now, so nobody's time runs.
    const { seconds } = this;
    if (seconds) this.view.clock = { seconds, running: false };
    this.trouble = error;
    this.#changed(this, false);
    clearTimeout(this.#reconnectTimer);
    if (failedWith(error, 0) || failedWith(error, "busy")) this.#reconnectTimer = setTimeout(() => this.refresh(), reconnectPause);
  }

  /** Fills in each move's review as it comes. @param {string} network @param {() => void} stepped */
  async review(network, stepped) {
    const { signal } = this.reviewing = new AbortController();
    const { path } = this.view;
    this.#changed(this, false);
    try {
      await this.atTable((table) => stream(`${table}/review`, { network }, signal, (/** @type {ReviewStep} */ { frame, review }) => {
        if (beginsWith(this.view.path, path.slice(0, frame))) this.view.frames[frame].review = review;
        stepped();
      }));
    } finally {
      await this.refresh();
      this.reviewing = undefined;
      this.#changed(this, false);
    }
  }
}

/** @param {View} view @param {SavedGame} saved @returns {Summary} */
function summaryOf({ game, names, network, level, tags, frames, result }, { setup }) {
  const title = tags?.find((tag) => tag.Name === "Title" || tag.Name === "Event")?.Value;
  return { game, network, checksum: setup.checksum, level, title: names.filter(Boolean).join(" – ") || title, plies: frames.length - 1, result };
}
