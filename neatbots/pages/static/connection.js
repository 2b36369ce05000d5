// The WebSocket to the game.
//
// The server gives each person a token. A tab remembers its own, so that a reload is the same player. The browser
// remembers those of all its tabs, so that a tab which is closed and opened again is the same player too.

import { fetchData } from "./dom.js";
import { recall, remember } from "./storage.js";

const MOST_TOKENS = 8;
const SERVER_GONE = "The server has stopped, or can no longer be reached.";

/** @returns {string[]} */
function earlierTokens() {
  const tokens = recall("tokens");
  return Array.isArray(tokens) ? tokens.map(String).slice(0, MOST_TOKENS) : [];
}

/** A connection that says hello as soon as it opens, and passes the server's messages to a listener. */
export class Connection {
  code = (location.hash.slice(1) || String(recall("code", true) ?? "")).slice(0, 64);
  #token = String(recall("token", true) ?? "");
  #socket = new WebSocket(`ws://${location.host}/socket`);

  /**
   * The listener gets exactly one "bye" message, however the socket ends.
   * @param {(message: ServerMessage) => void} listener
   */
  constructor(listener) {
    remember("code", this.code, true);
    this.#socket.onopen = () =>
      this.send({ type: "hello", code: this.code, token: this.#token, earlier: earlierTokens() });
    this.#socket.onmessage = (event) => {
      /** @type {ServerMessage} */
      const message = JSON.parse(event.data);
      if (message.type === "welcome") this.#keepToken(message.token);
      if (message.type === "bye") this.#socket.onclose = null;
      listener(message);
    };
    this.#socket.onclose = async () => listener({ type: "bye", reason: await this.#askWhy() });
    // A page that the browser caches for the Back button would otherwise leave its player standing in the game.
    addEventListener("pagehide", () => {
      if (this.#token) this.#keepToken(this.#token);
      this.#socket.close();
    });
  }

  /** @param {string} token */
  #keepToken(token) {
    this.#token = token;
    remember("token", token, true);
    remember("tokens", [...new Set([token, ...earlierTokens()])]);
  }

  /** Find out why the socket closed without a farewell. A page that had stalled loses that message. */
  async #askWhy() {
    try {
      /** @type {{ reason: string }} */
      const { reason } = await fetchData("farewell.json", { code: this.code, token: this.#token });
      return reason || "The connection was lost, but the server is running.";
    } catch {
      return SERVER_GONE;
    }
  }

  /**
   * Send a message as JSON, unless the socket is not open.
   * @param {object} message
   */
  send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }
}
