// The work around a case: groups among its calls, an audit and a validation of its population, and the systems.

import { lastResult } from "../case/results.js";
import { Runner } from "../case/runs.js";
import { browse } from "../ui/browse.js";
import { button, panel, soft, stack } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { systemsPanel } from "./systems.js";

/** @typedef {import("../case/store.js").Store} Store */

/** @type {Record<Fault["kind"], string>} */
const FAULTS = {
  unreadable: "Cannot be read",
  copy: "The same speech twice",
  little_speech: "Too little speech",
  stray: "Unlike the speaker's other recordings",
  two_people: "Several voices under one name",
  two_names: "One voice under several names",
  wrong_sex: "The declared sex seems wrong",
};

/** @param {Store} store @param {Runner} runner */
function groups(store, runner) {
  return panel(
    "Groups among the calls",
    soft("This weighs each two questioned recordings, and proposes groups for you to check."),
    runner.controls("Propose groups", "group"),
    lastResult(store, runner, "group"),
  );
}

/** @param {Fault} fault */
function faultRow({ kind, speakers, paths, cause }) {
  const cells = [cause ?? FAULTS[kind], speakers.join(", "), paths.join(", ")];
  return h("tr", {}, ...cells.map((text) => h("td", {}, text)));
}

/** @param {Kept} audit @param {boolean} stale */
function faultTable({ faults }, stale) {
  if (stale || !faults) return undefined;
  if (!faults.length) return h("p", { class: "path good" }, "Nothing was found.");
  const heads = ["To check by ear", "Speakers", "Recordings"].map((text) => h("th", {}, text));
  return h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, faults.map(faultRow)));
}

/** @param {Store} store @param {Runner} runner */
function audit(store, runner) {
  return panel(
    "Audit of the population",
    soft("This looks for one person under two names, two under one, copies, stray files and wrong labels."),
    runner.controls("Audit the population", "audit"),
    lastResult(store, runner, "audit", faultTable),
  );
}

/** @param {Store} store @param {AbortSignal} signal */
export function laboratory(store, signal) {
  const runner = new Runner(store, signal);
  /** @type {string | undefined} */
  let plan;
  const pick = () => browse({ store, title: "The validation's plan", folders: false, chosen: (path) => (plan = path) });
  const validation = () =>
    panel(
      "Validation document",
      soft(plan ? `By the plan ${plan}.` : "With no plan, the population is validated as it was recorded."),
      runner.controls("Write the document", "validate", { given: plan, beside: button("Choose a plan…", pick) }),
      lastResult(store, runner, "validation"),
    );
  return () =>
    h(
      "div",
      { class: "columns" },
      stack(systemsPanel(store, runner), audit(store, runner)),
      stack(groups(store, runner), validation()),
    );
}
