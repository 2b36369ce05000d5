// The socket to the game. The page remembers its token and the code, so that a reload comes back as the same player.

/** @type {(name: string, value?: string) => string} It keeps a value until the tab is closed, and returns the kept one. */
export function kept(name, value) {
  try {
    if (value) sessionStorage.setItem(name, value);
    return sessionStorage.getItem(name) ?? "";
  } catch {
    return value ?? "";
  }
}

export class Connection {
  code = kept("code", location.hash.slice(1));
  #socket = new WebSocket(`ws://${location.host}/socket`);

  /** @param {(message: ServerMessage) => void} listener It hears exactly one "bye", however the socket ends. */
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
    // A page that is kept for the Back button would otherwise leave its player standing in the game.
    addEventListener("pagehide", () => this.#socket.close());
  }

  /** @param {object} message */
  send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }
}
