// What the pages of `fight --blind` and `judge` share about votes.

/**
 * Return whether a name is empty or a default one, under which the server accepts no votes.
 * @type {(name: string) => boolean}
 */
export const isAnonymous = (name) => /^(player( \d+)?)?$/i.test(name.trim());

export const NAME_NEEDED = "Give a name of your own first, since your votes are saved under it.";

/**
 * Return the warning for this many unsaved votes, which is empty if there are none.
 * @type {(count: number) => string}
 */
export function unsavedWarning(count) {
  if (count === 0) return "";
  return `${count === 1 ? "1 vote" : `${count} votes`} could not be saved. The terminal says why.`;
}
