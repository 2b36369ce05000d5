// The WebSocket to the game. The page remembers its token and the access code, so a reload rejoins as the same player.

/**
 * Store a value, if one is given, until the tab is closed, and return the value that is stored under this name.
 * @type {(name: string, value?: string) => string}
 */
export function kept(name, value) {
  try {
    if (value) sessionStorage.setItem(name, value);
    return sessionStorage.getItem(name) ?? "";
  } catch {
    return value ?? "";
  }
}

/** A connection that says hello as soon as it opens, and passes the server's messages to a listener. */
export class Connection {
  code = kept("code", location.hash.slice(1));
  #socket = new WebSocket(`ws://${location.host}/socket`);

  /**
   * The listener gets exactly one "bye" message, however the socket ends.
   * @param {(message: ServerMessage) => void} listener
   */
  constructor(listener) {
    /** @type {(message: ServerMessage) => void} */
    const hear = (message) => {
      if (message.type === "welcome") kept("token", message.token);
      if (message.type === "bye") this.#socket.onclose = null;
      listener(message);
    };
    this.#socket.onopen = () => this.send({ type: "hello", code: this.code.slice(0, 64), token: kept("token") });
    this.#socket.onmessage = (event) => hear(JSON.parse(event.data));
    this.#socket.onclose = () => hear({ type: "bye", reason: "The server has gone, or can no longer be reached." });
    // A page that the browser caches for the Back button would otherwise leave its player standing in the game.
    addEventListener("pagehide", () => this.#socket.close());
  }

  /**
   * Send a message as JSON, unless the socket is not open.
   * @param {object} message
   */
  send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }
}
