// What the pages of `fight --blind` and `judge` both need to know of votes.

/** @type {(name: string) => boolean} The server takes no vote under such a name. */
export const isAnonymous = (name) => /^(player( \d+)?)?$/i.test(name.trim());

export const NAME_NEEDED = "Give a name of your own first, since your votes are saved under it.";

/** @type {(count: number) => string} It is empty if every vote is saved. */
export function unsavedWarning(count) {
  if (count === 0) return "";
  return `${count === 1 ? "1 vote" : `${count} votes`} could not be saved. The terminal says why.`;
}
