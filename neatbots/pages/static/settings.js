// The player's settings, the form that changes them, and their storage in the browser.

import { byId, field, make, setText } from "./dom.js";
import { labelOf, learnLabels } from "./key_labels.js";
import { recall, remember } from "./storage.js";

const WEAPON_KEYS = ["Shield gun", "Assault rifle", "Bio rifle", "Shock rifle", "Link gun", "Minigun", "Flak cannon"];
WEAPON_KEYS.push("Rocket launcher", "Lightning, sniper", "Redeemer");

/**
 * The label and the default key of each action.
 * @type {Record<string, [string, string]>}
 */
const ACTIONS = {
  forward: ["Forward", "KeyW"],
  back: ["Back", "KeyS"],
  left: ["Left", "KeyA"],
  right: ["Right", "KeyD"],
  jump: ["Jump", "Space"],
  crouch: ["Crouch", "KeyC"],
  walk: ["Walk", "ShiftLeft"],
  fire: ["Fire", "Mouse0"],
  altFire: ["Alternate fire", "Mouse2"],
  scores: ["Scores", "Tab"],
  ...Object.fromEntries(WEAPON_KEYS.map((label, group) => [`weapon${group}`, [label, `Digit${(group + 1) % 10}`]])),
};

const usual = () => ({
  name: "",
  sensitivity: 1,
  fov: 100,
  volume: 0.6,
  invert: false,
  switchOnPickup: true,
  keys: Object.fromEntries(Object.entries(ACTIONS).map(([action, [, key]]) => [action, key])),
});

/**
 * Merge saved settings into the defaults. A value that is missing or has the wrong type keeps its default.
 * @type {(defaults: any, saved: any) => any}
 */
const merged = (defaults, saved) =>
  Object.fromEntries(
    Object.entries(defaults).map(([name, value]) => {
      if (typeof value === "object") return [name, merged(value, saved?.[name])];
      return [name, typeof saved?.[name] === typeof value ? saved[name] : value];
    }),
  );

/**
 * The current settings. The form changes this object in place.
 * @type {ReturnType<typeof usual>}
 */
export const settings = merged(usual(), recall("settings"));

const save = () => remember("settings", settings);

/**
 * Return the name of the key that is bound to an action, for display.
 * @type {(action: string) => string}
 */
export const keyFor = (action) => labelOf(settings.keys[action]);

/** Whether an action is on Ctrl or Cmd, with which some other keys close the tab. */
export const usesShortcutKey = () => Object.values(settings.keys).some((key) => /^(Control|Meta)/.test(key));

/**
 * Bind a key to an action. An action that already had that key gets this one's old key.
 * @type {(action: string, key: string) => void}
 */
function bind(action, key) {
  const rival = Object.keys(settings.keys).find((other) => settings.keys[other] === key);
  if (rival) settings.keys[rival] = settings.keys[action];
  settings.keys[action] = key;
  save();
}

/**
 * Bind the next key that is pressed to an action. A mouse button counts only on a target that appears for it, so that a
 * stray click cancels, as Escape does.
 * @type {(action: string, button: HTMLElement) => void}
 */
function askForKey(action, button) {
  const asking = new AbortController();
  const target = make("div", "", "Press a key, or click here with a mouse button");
  target.id = "mouse-target";
  /** @type {(event: KeyboardEvent | MouseEvent) => void} */
  const take = (event) => {
    event.preventDefault();
    asking.abort();
    if (event instanceof KeyboardEvent && event.code !== "Escape") bind(action, event.code);
    if (event instanceof MouseEvent && event.target === target && event.detail < 2)
      bind(action, `Mouse${event.button}`);
    showKeys();
  };
  setText(button, "press a key");
  // The target goes under the row of two buttons, so that this one stays where it is.
  const rows = [...byId("keys").children];
  rows[Math.min(rows.findIndex((row) => row.contains(button)) | 1, rows.length - 1)].after(target);
  for (const kind of /** @type {const} */ (["keydown", "mousedown"])) {
    addEventListener(kind, take, { capture: true, signal: asking.signal });
  }
}

function showKeys() {
  const rows = Object.entries(ACTIONS).map(([action, [label]]) => {
    const button = make("button", "key", keyFor(action));
    button.id = `key-${action}`;
    button.addEventListener("click", () => askForKey(action, button));
    return make("div", "", make("span", "", label), button);
  });
  byId("keys").replaceChildren(...rows);
  for (const key of document.querySelectorAll("kbd[data-action]")) {
    key.textContent = keyFor(key.getAttribute("data-action") ?? "");
  }
}

/** Fill in the settings form, and save the settings whenever it changes. */
export function setUpForm() {
  /** @type {Record<string, any>} */
  const values = settings;
  const inputs = Object.keys(settings).flatMap((name) => (name === "keys" ? [] : [field(name)]));
  const read = () => {
    for (const input of inputs) {
      values[input.id] = { checkbox: input.checked, range: input.valueAsNumber }[input.type] ?? input.value;
      if (input.nextElementSibling instanceof HTMLOutputElement) input.nextElementSibling.value = input.value;
    }
  };
  const show = () => {
    for (const input of inputs)
      Object.assign(input, { [input.type === "checkbox" ? "checked" : "value"]: values[input.id] });
    read();
    showKeys();
  };
  for (const input of inputs) {
    input.addEventListener("input", () => {
      read();
      save();
    });
  }
  byId("reset").addEventListener("click", () => {
    Object.assign(settings, usual(), { name: settings.name });
    show();
    save();
  });
  show();
  learnLabels(showKeys);
}
