// The frame of the page, around the step and the case that the address names.

import { here, link } from "./address.js";
import { Store } from "./case/store.js";
import { stop } from "./signal/player.js";
import { cases } from "./steps/cases.js";
import { compare } from "./steps/compare.js";
import { disguise } from "./steps/disguise.js";
import { laboratory } from "./steps/laboratory.js";
import { listen } from "./steps/listen.js";
import { population } from "./steps/population.js";
import { recordings } from "./steps/recordings.js";
import { sideBySide } from "./steps/side-by-side.js";
import { alerts, tell } from "./ui/alerts.js";
import { browser } from "./ui/browse.js";
import { button, note, soft } from "./ui/controls.js";
import { h, holdsDraft, mount, redraw } from "./ui/dom.js";
import { baseName } from "./ui/format.js";

/** @typedef {() => import("./ui/dom.js").Child} View */

/** Each gives its view, and stops whatever it started once the signal says so.
 * @type {{ name: string, start: (store: Store, signal: AbortSignal) => View }[]} */
const STEPS = [
  { name: "Recordings", start: recordings },
  { name: "Listen and mark", start: listen },
  { name: "Side by side", start: sideBySide },
  { name: "Disguise", start: disguise },
  { name: "Population", start: population },
  { name: "Compare", start: compare },
  { name: "Laboratory", start: laboratory },
];

/** @type {{ path?: string, store?: Store, error?: unknown }} */
let opened = {};
/** @type {{ key: string, view: View, shown: AbortController } | undefined} */
let current;

const stepLink = (/** @type {number} */ index) => link({ step: String(index + 1) });
const stepIndex = () => STEPS.findIndex((_, index) => String(index + 1) === (here().step ?? "1"));

/** @param {string | undefined} path */
function open(path) {
  /** @type {typeof opened} */
  const own = (opened = { path });
  if (!path) return;
  void Store.open(path)
    .then((store) => (own.store = store))
    .catch((error) => (own.error = error))
    .finally(redraw);
}

/** @param {AbortSignal} signal @returns {View} */
function startStep(signal) {
  const { path, store, error } = opened;
  if (store) return (STEPS[stepIndex()] ?? STEPS[0]).start(store, signal);
  if (error) return () => [note(error), h("a", { href: "#" }, "All cases")];
  return path ? () => soft("Opening…") : cases(signal);
}

/** Follows the address, and gives the step that it names. */
function route() {
  if (here().case !== opened.path) open(here().case);
  const key = JSON.stringify([opened.path, stepIndex(), !opened.store, !opened.error]);
  if (key !== current?.key) {
    current?.shown.abort();
    stop();
    const shown = new AbortController();
    current = { key, shown, view: startStep(shown.signal) };
    document.querySelector("main")?.focus({ preventScroll: true });
  }
  return current;
}

/** @param {Store} store */
function caseBar(store) {
  const steps = STEPS.map(({ name }, index) => {
    const attributes = { href: stepLink(index), title: `Alt+${index + 1}` };
    const currency = index === stepIndex() ? "step" : undefined;
    return h("a", { ...attributes, "aria-current": currency }, h("b", {}, index + 1), name);
  });
  const travel = (/** @type {string} */ label, /** @type {string | undefined} */ what, /** @type {() => void} */ act) =>
    button(label, act, { off: !what, repeats: true, title: what && `${label}: ${what}` });
  return [
    h("nav", { "aria-label": "Steps" }, steps),
    h("span", { id: "case-name", title: store.path }, store.file.reference ?? baseName(store.path)),
    travel("Undo", store.history.undoes, () => store.undo()),
    travel("Redo", store.history.redoes, () => store.redo()),
    h("span", { id: "saved", role: "status" }, store.saving.state),
  ];
}

function page() {
  const { key, view } = route();
  const { path, store } = opened;
  const next = store && STEPS[stepIndex() + 1];
  const heading = store && h("h1", { class: "unseen" }, STEPS[stepIndex()]?.name);
  return [
    h("header", {}, h("a", { class: "brand", href: "#", title: "All cases" }, "unguise"), store && caseBar(store)),
    h("main", { tabindex: -1, class: path ? "" : "narrow" }, heading, h("div", { key, class: "step" }, view())),
    h("footer", {}, next && h("a", { class: "button", href: stepLink(stepIndex() + 1) }, `Next: ${next.name}`)),
    alerts(),
    browser(),
  ];
}

/** Text that the case does not hold has the browser's own undo. @param {EventTarget | null} target */
const undoesItself = (target) =>
  target instanceof HTMLInputElement &&
  target.type !== "checkbox" &&
  (!("stored" in target.dataset) || holdsDraft(target));

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const { store } = opened;
  const key = event.key?.toLowerCase();
  const step = Number(/^Digit(\d)/.exec(event.code)?.[1]) - 1;
  if (!store || document.querySelector("dialog")) return;
  if (event.altKey && !event.ctrlKey && STEPS[step]) {
    location.hash = stepLink(step);
    redraw();
  } else if ((event.ctrlKey || event.metaKey) && !event.altKey && ["z", "y"].includes(key)) {
    if (undoesItself(event.target)) return;
    if (key === "y" || event.shiftKey) store.redo();
    else store.undo();
  } else return;
  event.preventDefault();
}

addEventListener("hashchange", redraw);
addEventListener("keydown", shortcut);
addEventListener("focus", () => opened.store?.saving.refresh());
addEventListener("unhandledrejection", (event) => tell(event.reason));
// A file dropped beside its box must not replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
mount(/** @type {HTMLElement} */ (document.getElementById("page")), page);
