// Requests to the server.
import { explain } from "./errors.js";
import { word } from "./words.js";

/** A request that failed. Its status is 0 if no answer came. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error @returns {never} */
function unanswered(error) {
  throw error instanceof TypeError ? new Refusal(word("offline"), 0) : error;
}

/** @param {string} path @param {RequestInit} options */
async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(unanswered);
  if (!response.ok) throw new Refusal(explain((await response.text().catch(unanswered)).trim()), response.status);
  return response;
}

/** @param {string} path */
export const get = async (path) => (await request(path, {})).json().catch(unanswered);

/** @param {string} path */
export const remove = (path) => request(path, { method: "DELETE" });

/** @param {string} path @param {object} [body] @param {AbortSignal} [signal] @returns {Promise<View>} */
export async function post(path, body = {}, signal) {
  return (await request(path, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body), signal })).json().catch(unanswered);
}

/**
 * Passes on each line of JSON as it arrives.
 * @param {string} path @param {object} body @param {AbortSignal} signal @param {(value: any) => void} receive
 */
export async function stream(path, body, signal, receive) {
  const response = await request(path, { method: "POST", body: JSON.stringify(body), signal });
  let rest = "";
  await response.body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({
    write(chunk) {
      const lines = (rest + chunk).split("\n");
      rest = lines.pop() ?? "";
      if (!signal.aborted) for (const line of lines) receive(JSON.parse(line));
    },
  }), { signal }).catch(unanswered);
}
