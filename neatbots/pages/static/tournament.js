// The page of a tournament. A click on a match shows its replay, in the viewer of `watch`.

const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog"));
const viewer = /** @type {HTMLTemplateElement} */ (document.getElementById("viewer")).content.textContent ?? "";

for (const button of document.querySelectorAll("button[data-frames]")) {
  button.addEventListener("click", () => {
    const [{ dataset, title }, frame] = [/** @type {HTMLElement} */ (button), document.createElement("iframe")];
    Object.assign(frame.dataset, dataset);
    Object.assign(frame, { title, srcdoc: viewer });
    dialog.querySelector("h2")?.replaceChildren(title);
    dialog.append(frame);
    dialog.showModal();
  });
}
dialog.addEventListener("close", () => dialog.querySelector("iframe")?.remove());

export {};
