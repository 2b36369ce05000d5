// Finds, creates and updates elements. Text is always inserted as text, so that no player's name can become markup.

/**
 * Return the element with this id.
 * @type {(id: string) => HTMLElement}
 */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Return the form control with this id.
 * @type {(id: string) => HTMLInputElement}
 */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Create an element with a class and children.
 * @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement}
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Set an element's text, but only if it differs, since this is called in every frame.
 * @type {(element: HTMLElement, value: string | number) => void}
 */
export function setText(element, value) {
  if (element.textContent !== String(value)) element.textContent = String(value);
}

/**
 * Show or hide an element.
 * @type {(element: HTMLElement, shown: boolean) => void}
 */
export function setShown(element, shown) {
  if (element.hidden === shown) element.hidden = !shown;
}

/**
 * Replace a table's content. The row with the index `marked` is highlighted.
 * @type {(table: HTMLElement, headings: string[], rows: (Node | string)[][], marked?: number) => void}
 */
export function fillTable(table, headings, rows, marked = -1) {
  table.replaceChildren(
    make("tr", "", ...headings.map((heading) => make("th", "", heading))),
    ...rows.map((cells, row) =>
      make("tr", row === marked ? "marked" : "", ...cells.map((cell) => make("td", "", cell))),
    ),
  );
}

/**
 * Turn a name such as `flak_cannon` into words.
 * @type {(name: string) => string}
 */
export const spaced = (name) => name.replaceAll("_", " ");

/**
 * Format seconds as minutes and seconds, such as 2:05.
 * @type {(seconds: number) => string}
 */
export const asClock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/**
 * Return the CSS colour of the player in a slot. In a game with teams, the game's status decides it.
 * @type {(facts: Facts, slot: number) => string}
 */
export const colourOf = (facts, slot) =>
  facts.gameStatus?.colours[slot] ?? facts.colours[slot % facts.colours.length] ?? "#ffe89a";

/**
 * Create an element with a player's name and colour.
 * @type {(facts: Facts, slot: number, name: string) => HTMLElement}
 */
export function nameTag(facts, slot, name) {
  const tag = make("bdi", "name", name);
  tag.style.setProperty("--player", colourOf(facts, slot));
  return tag;
}

/**
 * Show an error screen, and release the mouse.
 * @type {(title: string, detail: string) => void}
 */
export function showTrouble(title, detail) {
  setText(byId("trouble-title"), title);
  setText(byId("trouble-detail"), detail);
  setShown(byId("trouble"), true);
  document.exitPointerLock();
}

/**
 * Fetch JSON from one of the server's routes. It throws if the server refuses.
 * @type {<T>(name: string, query?: Record<string, string>) => Promise<T>}
 */
export async function fetchData(name, query = {}) {
  const response = await fetch(`${name}?${new URLSearchParams(query)}`);
  if (!response.ok) throw new Error(`The server refused ${name}.`);
  return response.json();
}
