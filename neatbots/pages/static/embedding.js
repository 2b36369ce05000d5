// Embeds the viewer of `watch` in a report or a tournament's page. It fills each iframe that names a replay, and opens
// in the page's dialog when a button that names a replay is clicked.

const viewer = /** @type {HTMLTemplateElement} */ (document.getElementById("viewer")).content.textContent ?? "";

// The viewer takes a while to start, so each iframe is loaded only when the reader scrolls near it.
const nearing = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      nearing.unobserve(target);
      target.setAttribute("srcdoc", viewer);
    }
  },
  { rootMargin: "300px" },
);
for (const frame of document.querySelectorAll("iframe[data-frames]")) nearing.observe(frame);

/** @type {(dialog: HTMLDialogElement, button: HTMLElement) => void} */
function openReplay(dialog, { dataset, title }) {
  const frame = document.createElement("iframe");
  Object.assign(frame.dataset, dataset);
  Object.assign(frame, { title, srcdoc: viewer });
  dialog.querySelector("h2")?.replaceChildren(title);
  dialog.append(frame);
  dialog.showModal();
}

const dialog = document.querySelector("dialog");
if (dialog) {
  for (const button of document.querySelectorAll("button[data-frames]")) {
    button.addEventListener("click", () => openReplay(dialog, /** @type {HTMLElement} */ (button)));
  }
  dialog.addEventListener("close", () => dialog.querySelector("iframe")?.remove());
}

export {};
