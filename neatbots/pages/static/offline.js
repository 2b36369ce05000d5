// Replaces the server of `watch` when the viewer runs in an iframe. The parent page holds the levels and replays as
// compressed JSON, and the iframe's attributes say which of them to show.

const frame = /** @type {HTMLElement} */ (frameElement);
const dialog = frame.closest("dialog");
const NO_SIGNALS = { sight: 0, sensors: [], motors: [], rays: [], arcs: [], signals: [] };

/**
 * Return the data in the parent page's element that this attribute of the iframe names, or null if there is none.
 * @type {(attribute: string) => Promise<unknown>}
 */
async function unpacked(attribute) {
  const text = parent.document.getElementById(frame.dataset[attribute] ?? "")?.textContent;
  if (!text) return null;
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @type {Record<string, (query: URLSearchParams) => Promise<unknown>>} */
const ROUTES = {
  "level.json": () => unpacked("level"),
  "signals.json": async (query) => (await unpacked(`signals${query.get("seat")}`)) ?? NO_SIGNALS,
  "frames.json": async (query) => ({
    replay: 0,
    live: false,
    more: false,
    frames: query.get("after") === "-inf" ? await unpacked("frames") : [],
  }),
};

globalThis.fetch = async (address) => {
  const [name, query] = String(address).split("?");
  return Response.json(await ROUTES[name](new URLSearchParams(query)));
};

// A tournament keeps no signals, so there are no senses to draw.
if (!Object.keys(frame.dataset).some((name) => name.startsWith("signals"))) {
  const senses = /** @type {HTMLInputElement} */ (document.getElementById("senses"));
  senses.checked = false;
  senses.parentElement?.style.setProperty("display", "none");
}

// A report's viewer follows the champion. That can be selected only once the viewer has listed the players.
const follow = /** @type {HTMLSelectElement} */ (document.getElementById("follow"));
new MutationObserver((_, observer) => {
  observer.disconnect();
  if (frame.dataset.follow === undefined) return;
  follow.value = frame.dataset.follow;
  follow.dispatchEvent(new Event("change"));
}).observe(follow, { childList: true });

// Nothing is drawn, and no time passes, while the iframe is scrolled out of sight.
const requestFrame = requestAnimationFrame;
globalThis.requestAnimationFrame = (draw) =>
  requestFrame((time) => {
    const { top, bottom } = frame.getBoundingClientRect();
    if (bottom > 0 && top < parent.innerHeight) draw(time);
    else requestAnimationFrame(draw);
  });

// The wheel scrolls the parent page and does not zoom, until the reader has clicked in the viewer.
addEventListener(
  "wheel",
  (event) => {
    if (!dialog && !document.hasFocus()) event.stopPropagation();
  },
  { capture: true },
);

addEventListener("keydown", (event) => {
  if (event.code === "Escape") dialog?.close();
});

export {};
