// The propositions, the run, and the report.

import { lastResult } from "../case/results.js";
import { Runner, refused } from "../case/runs.js";
import { browse } from "../ui/browse.js";
import { button, checkbox, choice, field, note, panel, row, soft, stack } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @typedef {import("../case/store.js").Store} Store */

const LANGUAGE_NAMES = new Intl.DisplayNames("en", { type: "language" });

/** The ratio, with whatever limits what it can be used for. @param {Pair} pair @param {boolean} generic @param {boolean} stale */
function headline({ questioned, suspect, refusal, result, fit }, generic, stale) {
  const limits = [
    stale && "out of date",
    generic && "for screening only",
    result?.bounded && "held at the bound that the validation supports",
    fit?.poor && "pulled toward 1, since the population may not fit",
  ].filter((limit) => limit);
  return h(
    "div",
    { class: stale ? "headline stale" : "headline" },
    soft(`${questioned} against ${suspect}`),
    refusal && refused(refusal),
    result && [
      h(
        "p",
        { class: "figure", "data-log10-lr": result.log10_lr },
        h("span", {}, `Likelihood ratio ${result.ratio}`),
        result.interval && h("small", {}, ` 95 % interval ${result.interval.join(" to ")}`),
      ),
      limits.length > 0 && h("p", { class: "path poor" }, `This ratio is ${limits.join("; ")}.`),
      result.both &&
        h(
          "p",
          {},
          `It is the lower of ${result.both[0]} against another person and ${result.both[1]} against a clone.`,
        ),
      h("p", {}, `The findings give ${result.verbal}.`),
    ],
  );
}

/** @param {Store} store @param {Runner} runner */
function resultOf(store, runner) {
  const status = runner.status();
  if (!status || status.progress.running) return undefined;
  const shown = lastResult(store, runner, "case", (result, stale) => [
    result.pairs.map((pair) => headline(pair, result.generic, stale)),
    result.count > result.pairs.length && soft(`The report has all ${result.count} pairs.`),
    result.separate_calls && note("The ratios of several calls must not be multiplied. A series gets one ratio."),
  ]);
  return shown ?? soft("No comparison has been run yet.");
}

/** @param {Store} store */
function propositions(store) {
  const proposition = (/** @type {string} */ label, /** @type {"same" | "different"} */ name) => {
    const write = (text = "") =>
      store.change("write a proposition", { propositions: { ...store.file.propositions, [name]: text } }, true);
    return field(label, store.file.propositions[name], write, "textarea");
  };
  return panel(
    "Propositions",
    proposition("Same speaker", "same"),
    proposition("Different speaker", "different"),
    field("Notes", store.file.notes, (notes) => store.change("write the notes", { notes }, true), "textarea"),
  );
}

/** @param {Store} store @param {Runner} runner */
function comparison(store, runner) {
  const setSystem = (/** @type {string} */ name) => store.change("choose the system", { system: name || undefined });
  const option = (/** @type {string} */ label, /** @type {"one_speaker" | "series" | "clone_possible"} */ name) =>
    checkbox(label, store.file[name], (checked) => store.change(`set “${label}”`, { [name]: checked || undefined }));
  const systems = runner.status()?.systems ?? [];
  return panel(
    "Comparison",
    choice("System", [["", "The best installed"], ...systems], store.file.system ?? "", setSystem),
    systems.length === 1 && soft("CAM++ makes far fewer errors. Install it under “Laboratory”."),
    option("Overrule the check for a second voice", "one_speaker"),
    option("The questioned recordings are a series by one person", "series"),
    option("A machine may have imitated the suspect", "clone_possible"),
    runner.controls("Run the comparison", "compare"),
  );
}

/** What goes around the result in the report. @param {Store} store */
function filing(store) {
  const { report_language: language, letterhead } = store.file;
  /** @type {[string, string][]} */
  const languages = store.start.languages.map((code) => [code, LANGUAGE_NAMES.of(code) ?? code]);
  const setLanguage = (/** @type {string} */ code) => store.change("choose the language", { report_language: code });
  const setLetterhead = (/** @type {string | undefined} */ path) =>
    store.change("choose the letterhead", { letterhead: path });
  const pick = () => browse({ store, title: "The letterhead's file", folders: false, chosen: setLetterhead });
  const write = (/** @type {string | undefined} */ text) =>
    store.change("write the examiner's findings", { examiner_findings: text }, true);
  return panel(
    "Filing",
    choice("Language of the report", languages, language ?? "en", setLanguage),
    field("Your own findings, which never enter the ratio", store.file.examiner_findings, write, "textarea"),
    field("Reviewer", store.file.reviewer, (reviewer) => store.change("name the reviewer", { reviewer }, true)),
    row(
      h("span", { class: "path grow" }, letterhead ?? "No letterhead"),
      button("Choose a letterhead…", pick),
      letterhead && button("Use none", () => setLetterhead(undefined)),
    ),
  );
}

/** @param {Store} store @param {AbortSignal} signal */
export function compare(store, signal) {
  const runner = new Runner(store, signal);
  return () =>
    h(
      "div",
      { class: "columns trail" },
      stack(propositions(store), comparison(store, runner), filing(store)),
      panel("Result", resultOf(store, runner)),
    );
}
