// Requests to the server.
import { explain } from "./errors.js";
import { word } from "./words.js";

/** A request that failed. Its status is 0 if no answer came. */
class Refusal extends Error {
  /** @param {string} message @param {number} status @param {string} [code] */
  constructor(message, status, code) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** @param {unknown} error @param {number | string} cause a status or a code */
export const failedWith = (error, cause) => error instanceof Refusal && (error.status === cause || error.code === cause);

/** An answer that breaks off fails in a different way in each browser. @param {unknown} error @returns {never} */
function unanswered(error) {
  throw error instanceof DOMException && error.name === "AbortError" ? error : new Refusal(word("offline"), 0);
}

/** @param {string} path @param {RequestInit} options */
async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(unanswered);
  if (response.ok) return response;
  /** @type {Problem} */
  const problem = await response.json().catch(unanswered);
  throw new Refusal(explain(problem), response.status, problem.parts.at(-1)?.code);
}

/** @param {string} path */
export const get = async (path) => (await request(path, {})).json().catch(unanswered);

/** @param {string} path @returns {Promise<ArrayBuffer>} */
export const getBytes = async (path) => (await request(path, {})).arrayBuffer().catch(unanswered);

/** @param {string} path */
export const remove = (path) => request(path, { method: "DELETE" });

/** @param {string} path @param {object} [body] @param {AbortSignal} [signal] */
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
