// Finding and making elements. Text only ever goes in as text, so that no name can become markup.

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => HTMLInputElement} */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @type {(element: HTMLElement, value: string | number) => void} */
export function setText(element, value) {
  if (element.textContent !== String(value)) element.textContent = String(value);
}

/** @type {(element: HTMLElement, shown: boolean) => void} */
export function setShown(element, shown) {
  if (element.hidden === shown) element.hidden = !shown;
}

/** @type {(table: HTMLElement, headings: string[], rows: (Node | string)[][], marked?: number) => void} */
export function fillTable(table, headings, rows, marked = -1) {
  table.replaceChildren(
    make("tr", "", ...headings.map((heading) => make("th", "", heading))),
    ...rows.map((cells, row) =>
      make("tr", row === marked ? "marked" : "", ...cells.map((cell) => make("td", "", cell))),
    ),
  );
}

/** @type {(name: string) => string} */
export const spaced = (name) => name.replaceAll("_", " ");

/** @type {(seconds: number) => string} */
export const asClock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** @type {(facts: Facts, slot: number) => string} */
export const colourOf = (facts, slot) =>
  facts.gameStatus?.colours[slot] ?? facts.colours[slot % facts.colours.length] ?? "#ffe89a";

/** @type {(facts: Facts, slot: number, name: string) => HTMLElement} */
export function nameTag(facts, slot, name) {
  const tag = make("bdi", "name", name);
  tag.style.setProperty("--player", colourOf(facts, slot));
  return tag;
}

/** @type {(title: string, detail: string) => void} */
export function showTrouble(title, detail) {
  setText(byId("trouble-title"), title);
  setText(byId("trouble-detail"), detail);
  setShown(byId("trouble"), true);
  document.exitPointerLock();
}

/** @type {<T>(name: string, query?: Record<string, string>) => Promise<T>} */
export async function fetchData(name, query = {}) {
  const response = await fetch(`${name}?${new URLSearchParams(query)}`);
  if (!response.ok) throw new Error(`The server refused ${name}.`);
  return response.json();
}
