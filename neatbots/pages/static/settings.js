// The player's settings, the form that changes them, and their storage in the browser.

import { byId, field, make, setText } from "./dom.js";

const STORE = "neatbots settings";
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

/** @returns {ReturnType<typeof usual>} */
function load() {
  try {
    return merged(usual(), JSON.parse(localStorage.getItem(STORE) ?? "{}"));
  } catch {
    return usual();
  }
}

/** The current settings. The form changes this object in place. */
export const settings = load();

function save() {
  try {
    localStorage.setItem(STORE, JSON.stringify(settings));
  } catch {
    // A browser that stores nothing still keeps the settings until the page is closed.
  }
}

/** @type {Record<string, string>} */
const KEY_NAMES = {
  Mouse0: "Left click",
  Mouse1: "Middle click",
  Mouse2: "Right click",
  ShiftLeft: "Shift",
  "": "none",
};

/**
 * Return the name of the key that is bound to an action, for display.
 * @type {(action: string) => string}
 */
export const keyFor = (action) =>
  KEY_NAMES[settings.keys[action]] ?? settings.keys[action].replace(/^(Key|Digit|Arrow)/, "");

/**
 * Bind the next key that is pressed to an action. An action that already had that key gets this one's old key.
 * @type {(action: string, button: HTMLElement) => void}
 */
function askForKey(action, button) {
  const asking = new AbortController();
  /** @type {(event: KeyboardEvent | MouseEvent) => void} */
  const take = (event) => {
    event.preventDefault();
    asking.abort();
    const key = event instanceof KeyboardEvent ? event.code : `Mouse${event.button}`;
    if (key !== "Escape") {
      const rival = Object.keys(settings.keys).find((other) => settings.keys[other] === key);
      if (rival) settings.keys[rival] = settings.keys[action];
      settings.keys[action] = key;
      save();
    }
    showKeys();
  };
  setText(button, "press a key");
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
}
