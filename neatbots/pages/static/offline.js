// Stands in for the server of `watch` inside a tournament's page, which holds its levels and replays, packed.

/** @type {(id: string | undefined) => Promise<unknown>} */
async function unpacked(id) {
  const bytes = Uint8Array.from(atob(parent.document.getElementById(id ?? "")?.textContent ?? ""), (letter) =>
    letter.charCodeAt(0),
  );
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const { level, frames } = /** @type {HTMLElement} */ (frameElement).dataset;

/** @type {Record<string, (query: URLSearchParams) => Promise<unknown>>} */
const ROUTES = {
  "level.json": () => unpacked(level),
  "mind.json": async () => ({ sight: 0, sensors: [], motors: [], rays: [], arcs: [], signals: [] }),
  "frames.json": async (query) => ({
    replay: 0,
    live: false,
    more: false,
    frames: query.get("after") === "-inf" ? await unpacked(frames) : [],
  }),
};

globalThis.fetch = async (address) => {
  const [name, query] = String(address).split("?");
  return Response.json(await ROUTES[name](new URLSearchParams(query)));
};

// The page round the frame holds no network's signals, so there are no senses to draw.
const senses = /** @type {HTMLInputElement} */ (document.getElementById("senses"));
senses.checked = false;
senses.parentElement?.style.setProperty("display", "none");

addEventListener("keydown", (event) => {
  if (event.code === "Escape") frameElement?.closest("dialog")?.close();
});

export {};
