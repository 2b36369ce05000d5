// What the browser remembers for the page. A browser that stores nothing makes every page a first visit.

/**
 * Return the value that is stored under a name, or undefined. With `forTab`, it lasts only until the tab is closed.
 * @type {(name: string, forTab?: boolean) => any}
 */
export function recall(name, forTab = false) {
  try {
    return JSON.parse((forTab ? sessionStorage : localStorage).getItem(`neatbots ${name}`) ?? "");
  } catch {
    return undefined;
  }
}

/**
 * Store a value under a name, if the browser allows it.
 * @type {(name: string, value: unknown, forTab?: boolean) => void}
 */
export function remember(name, value, forTab = false) {
  try {
    (forTab ? sessionStorage : localStorage).setItem(`neatbots ${name}`, JSON.stringify(value));
  } catch {
    // The value is then kept only until the page is closed, by whoever has it.
  }
}
