// One open game, kept in step with the server and remembered across reloads.
import { get, post, Refusal, remove, stream } from "./api.js";
import { showError } from "./dom.js";

/** A reply waits this long, so that the move before it can be seen. */
const replyPause = 300;
const reconnectPause = 2000;

/** @type {(error: unknown, status: number) => boolean} */
const failedWith = (error, status) => error instanceof Refusal && error.status === status;

export class Sitting {
  /** The frame on the board. */
  ply = 0;
  /** When the view came, by performance.now. */
  received = 0;
  /** Whether the server has failed to answer, or the network to move. */
  stalled = false;
  /** @type {AbortController | undefined} */
  reviewing;
  #reply = new AbortController();
  #timer = 0;
  #closed = false;
  #tab;
  #changed;

  /** @param {string} tab @param {View} view @param {(sitting: Sitting, advanced: boolean) => void} changed */
  constructor(tab, view, changed) {
    this.view = view;
    this.nearSeat = view.networkSeat === 0 ? 1 : 0;
    this.#tab = tab;
    this.#changed = changed;
  }

  /** Returns what a tab had before a reload. @param {string} tab @returns {Promise<{view: View, ply: number, nearSeat: number} | undefined>} */
  static async remembered(tab) {
    const [game, place] = [sessionStorage.getItem(`${tab} game`), sessionStorage.getItem(`${tab} place`)];
    if (!game || !place) return undefined;
    return { view: await fetchOrRestore(JSON.parse(game)), ...JSON.parse(place) };
  }

  get lastPly() {
    return this.view.frames.length - 1;
  }

  /** @param {View} view @param {number} ply */
  update(view, ply = view.frames.length - 1) {
    if (this.#closed) return;
    const advanced = ply === this.ply + 1;
    this.#reply.abort();
    clearTimeout(this.#timer);
    Object.assign(this, { view, received: performance.now(), stalled: false });
    try {
      sessionStorage.setItem(`${this.#tab} game`, JSON.stringify({ id: view.id, memento: view.memento }));
    } catch {
      // A huge record is found again on the server, as long as that runs.
      sessionStorage.setItem(`${this.#tab} game`, JSON.stringify({ id: view.id }));
    }
    this.go(ply, advanced);
    if (view.result === "*" && view.frames[this.lastPly].mover === view.networkSeat) this.#awaitReply();
  }

  /** @param {number} ply */
  go(ply, advanced = ply === this.ply + 1 && ply <= this.lastPly) {
    this.ply = Math.min(Math.max(ply, 0), this.lastPly);
    sessionStorage.setItem(`${this.#tab} place`, JSON.stringify({ ply: this.ply, nearSeat: this.nearSeat }));
    this.#changed(this, advanced);
  }

  close() {
    this.#closed = true;
    this.#reply.abort();
    this.reviewing?.abort();
    remove(`tables/${this.view.id}`).catch(() => {});
  }

  async #awaitReply() {
    const { signal } = this.#reply = new AbortController();
    try {
      const pause = new Promise((resolve) => { setTimeout(resolve, this.view.clock ? 0 : replyPause); });
      const [view] = await Promise.all([this.retrying(() => post(`tables/${this.view.id}/reply`, {}, signal)), pause]);
      if (!signal.aborted) this.#follow(view);
    } catch (error) {
      if (!signal.aborted) this.#stall(error);
    }
  }

  /** Takes a newer view, and leaves someone who is looking at an earlier move there. @param {View} view */
  #follow(view) {
    this.update(view, this.ply === this.lastPly ? undefined : this.ply);
  }

  /** Makes a request again if the server had forgotten the game. @template T @param {() => Promise<T>} request */
  async retrying(request) {
    try {
      return await request();
    } catch (error) {
      if (!failedWith(error, 404) || this.#closed) throw error;
      this.view = await fetchOrRestore(this.view);
      return request();
    }
  }

  /** @param {string} action @param {{move?: string, ply?: number, seat?: number}} order */
  async act(action, order = {}) {
    try {
      const view = await this.retrying(() => post(`tables/${this.view.id}/${action}`, order));
      if (action === "undo" && view.study) this.update(view, Math.min(this.ply, this.view.frames.findIndex((frame) => frame.tried) - 1));
      else this.update(view, order.ply === undefined ? undefined : order.ply + 1);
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

  async refresh() {
    if (!this.#closed) await fetchOrRestore(this.view).then((view) => this.#follow(view), (error) => this.#stall(error));
  }

  /** @param {unknown} error */
  #stall(error) {
    if (!this.stalled) showError(error);
    this.stalled = true;
    this.#changed(this, false);
    clearTimeout(this.#timer);
    if (failedWith(error, 0)) this.#timer = setTimeout(() => this.refresh(), reconnectPause);
  }

  /** Fills in each move's review as it comes. @param {string} network @param {() => void} stepped */
  async review(network, stepped) {
    const { signal } = this.reviewing = new AbortController();
    this.#changed(this, false);
    try {
      await this.retrying(() => stream(`tables/${this.view.id}/review`, { network }, signal, (/** @type {ReviewStep} */ { frame, review }) => {
        if (frame <= this.lastPly) this.view.frames[frame].review = review;
        stepped();
      }));
    } finally {
      this.reviewing = undefined;
      await this.refresh();
    }
  }
}

/** @param {{id: string, memento?: Memento}} game @returns {Promise<View>} */
function fetchOrRestore({ id, memento }) {
  return get(`tables/${id}`).catch((error) => {
    if (!failedWith(error, 404) || !memento) throw error;
    return post("restore", memento);
  });
}
