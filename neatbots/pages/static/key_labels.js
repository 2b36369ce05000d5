// What is printed on the player's keys. A key is bound by its place on the keyboard, so `KeyW` is Z on a French one.

import { recall, remember } from "./storage.js";

/** @type {Record<string, string>} */
const NAMES = {
  Mouse0: "Left click",
  Mouse1: "Middle click",
  Mouse2: "Right click",
  ShiftLeft: "Shift",
  ControlLeft: "Ctrl",
  AltLeft: "Alt",
  "": "none",
};

/** @type {Record<string, unknown>} */
const learnt = { ...recall("key labels") };

/**
 * Return the label of a key, given its `code`. The row of digits has its digits on every layout.
 * @type {(code: string) => string}
 */
export function labelOf(code) {
  const own = code.startsWith("Digit") ? undefined : learnt[code];
  return NAMES[code] ?? (typeof own === "string" ? own.toUpperCase() : code.replace(/^(Key|Digit|Arrow)/, ""));
}

/**
 * Learn the keys' labels, and call `changed` whenever one turns out to differ. Only some browsers tell a page the whole
 * layout, so a key's label is also learnt when the key is pressed.
 * @param {() => void} changed
 */
export function learnLabels(changed) {
  /** @type {(code: string, label: string) => void} */
  const learn = (code, label) => {
    const before = labelOf(code);
    if (label.trim().length === 1 && !code.startsWith("Numpad")) learnt[code] = label;
    if (labelOf(code) === before) return;
    remember("key labels", learnt);
    changed();
  };
  navigator.keyboard?.getLayoutMap().then(
    (layout) => {
      for (const [code, label] of layout) learn(code, label);
    },
    () => {},
  );
  addEventListener(
    "keydown",
    (event) => {
      if (event.code && !event.shiftKey && !event.altKey) learn(event.code, event.key);
    },
    { capture: true },
  );
}
