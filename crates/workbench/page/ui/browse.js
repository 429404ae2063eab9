// Picks a file or a folder from those that the server was started on.

import { ask } from "../api.js";
import { attempt, button, row, soft, stack } from "./controls.js";
import { h } from "./dom.js";

/**
 * @typedef {object} Browsing
 * @property {import("../case/store.js").Store} store
 * @property {string} title
 * @property {boolean} folders Whether a folder will do.
 * @property {(path: string) => unknown} chosen Gets the path as the case file holds it.
 * @property {string[]} trail The folders that lead to the one shown.
 * @property {Entry[]} entries
 */

/** @type {Browsing | undefined} */
let browsing;

/** @param {Omit<Browsing, "trail" | "entries">} request */
export async function browse(request) {
  const roots = request.store.start.folders;
  const own = { ...request, trail: [], entries: [] };
  await enter(own, roots.length > 1 ? [] : roots);
  browsing = own;
}

/** @param {Browsing} own @param {string[]} trail */
async function enter(own, trail) {
  const path = trail.at(-1);
  const roots = own.store.start.folders.map((root) => ({ is_file: false, name: root, path: root }));
  own.entries = path ? await ask("browse", { path }) : roots;
  own.trail = trail;
}

/** Closing it, rather than taking it away, gives the focus back to the button that opened it. */
function close() {
  document.querySelector("dialog")?.close();
  browsing = undefined;
}

export function browser() {
  const own = browsing;
  if (!own) return;
  const { store, title, trail } = own;
  const here = trail.at(-1);
  const take = (/** @type {string} */ path) => {
    close();
    void attempt(async () => own.chosen(await ask("link", { case: store.path, path })));
  };
  const entry = (/** @type {Entry} */ { is_file, name, path }) =>
    is_file ? button(name, () => take(path)) : button(`${name}/`, () => enter(own, [...trail, path]));
  const atTop = trail.length <= (store.start.folders.length > 1 ? 0 : 1);
  const up = button("Up", () => enter(own, trail.slice(0, -1)), { off: atTop });
  const useFolder = own.folders && here && button("Use this folder", () => take(here), { class: "main" });
  return h(
    "dialog",
    { "aria-label": title, oncancel: close },
    stack(
      h("h2", {}, title),
      row(up, soft(here)),
      h("div", { class: "list" }, own.entries.map(entry)),
      row(useFolder, button("Cancel", close)),
    ),
  );
}
