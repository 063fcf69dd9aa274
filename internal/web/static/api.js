// Requests to the server.
import { word } from "./words.js";

/** @param {string} path @param {RequestInit} options */
async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch((error) => {
    throw error instanceof TypeError ? new Error(word("offline")) : error;
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {string} path */
export const get = async (path) => (await request(path, {})).json();

/** @param {string} path */
export const remove = (path) => request(path, { method: "DELETE" });

/** @param {string} path @param {object} [body] @param {AbortSignal} [signal] @returns {Promise<View>} */
export async function post(path, body = {}, signal) {
  return (await request(path, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body), signal })).json();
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
  }), { signal });
}
