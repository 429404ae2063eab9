// The reference speakers, their filters, and their fit.

import { ask } from "../api.js";
import { Runner, refused } from "../case/runs.js";
import { Query, valueOf } from "../query.js";
import { tell } from "../ui/alerts.js";
import { browse } from "../ui/browse.js";
import { awaited, button, choice, entry, facts, field, note, panel, row, soft, stack } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { percent } from "../ui/format.js";

/** @typedef {import("../case/store.js").Store} Store */

const MIN_SPEAKERS = 15;
const TESTS = ["=", "!=", ">=", "<=", ">", "<"];
/** A column with more values is not summed up. */
const MAX_VALUES = 8;

/** @param {Store} store @param {string} what @param {CaseFile["population"]} changes */
function change(store, what, changes, typed = false) {
  store.change(what, { population: { ...store.file.population, ...changes } }, typed);
}

/** @param {Store} store */
function source(store) {
  const { path, description } = store.file.population;
  const choose = (/** @type {string | undefined} */ other) => {
    const before = store.file.population;
    if (other === (before.path ?? undefined)) return;
    store.change("choose the population", { population: { path: other } });
    if (before.description) tell("The description was of the former population, and is cleared.", "cleared", "notice");
  };
  const pick = () => browse({ store, title: "A folder of speakers, or a manifest", folders: true, chosen: choose });
  const describe = (/** @type {string | undefined} */ text) =>
    change(store, "describe the population", { description: text }, true);
  return panel(
    "Who else could have spoken",
    row(
      h("span", { class: "path grow" }, path ?? "The generic population"),
      button("Choose a folder or manifest…", pick),
      path && button("Use the generic one", () => choose(undefined)),
    ),
    !path && note("Forty English readers, for screening only. It cannot be put in a disguise."),
    field("Why these speakers are relevant, for the report", description, describe, "textarea"),
  );
}

/** A filter enters the case only once the server has understood it. @param {Store} store */
function filterForm(store) {
  const draft = { column: "sex", test: "=", value: "" };
  /** @type {Error | undefined} */
  let problem;

  /** @param {string} column */
  async function add(column) {
    const text = `${column}${draft.test}${draft.value}`;
    const filter = await ask("filter", { text }).catch((error) => /** @type {Error} */ (error));
    problem = filter instanceof Error ? filter : undefined;
    if (filter instanceof Error) return;
    draft.value = "";
    change(store, "add a filter", { where: [...new Set([...(store.file.population.where ?? []), filter])] });
  }

  return (/** @type {Census} */ { columns }) => {
    const names = Object.keys(columns);
    if (!names.length) return soft("It has no columns to filter by. A manifest can give some.");
    const column = names.includes(draft.column) ? draft.column : names[0];
    const submit = () => add(column);
    const box = entry("Value", draft.value, (value) => (draft.value = value), submit, { list: "values" });
    const values = Object.keys(columns[column]).map((value) => h("option", { value }));
    return [
      h(
        "div",
        { class: "row fields" },
        choice("Column", names, column, (name) => (draft.column = name)),
        choice("Test", TESTS, draft.test, (test) => (draft.test = test)),
        h("label", { class: "grow" }, h("span", {}, "Value"), box),
        h("datalist", { id: "values" }, values),
        button("Add filter", submit),
      ),
      h("div", { role: "status" }, problem && note(problem)),
    ];
  };
}

/** @param {Store} store */
function filters(store) {
  const { where = [] } = store.file.population;
  const chip = (/** @type {string} */ text) => {
    const remove = () => change(store, "remove a filter", { where: where.filter((other) => other !== text) });
    const attributes = { class: "quiet", "aria-label": `Remove the filter ${text}` };
    return h("span", { key: text, class: "chip" }, text, button("×", remove, attributes));
  };
  return row(where.map(chip));
}

/** @param {Replies["population"]} census */
function remaining({ all, kept, problem }) {
  const counted = (/** @type {Record<string, number>} */ values) =>
    Object.entries(values).map(([value, count]) => `${value} (${count})`);
  const few = kept.speakers < MIN_SPEAKERS && `At least ${MIN_SPEAKERS} speakers are needed.`;
  return [
    h(
      "p",
      { class: "figure", role: "status" },
      `${kept.speakers} speakers `,
      h("small", {}, `of ${all.speakers}, in ${kept.recordings} recordings`),
    ),
    (problem || few) && note(problem || few, "bad"),
    facts(
      Object.entries(kept.columns).map(([column, values]) => [
        column,
        counted(values).length <= MAX_VALUES && counted(values).join(", "),
      ]),
    ),
  ];
}

/** @param {Pair} pair */
function fitOf({ questioned, suspect, refusal, fit }) {
  const title = soft(`${questioned} against ${suspect}`);
  if (!fit) return [title, refusal && refused(refusal)];
  const verdict = fit.poor
    ? "The population may not fit, so the ratio will be pulled toward 1."
    : "Nothing shows that the population does not fit.";
  return [
    title,
    h("p", { class: `path ${fit.poor ? "poor" : "good"}` }, verdict),
    facts([
      ["Atypicality", `${fit.atypicality.toFixed(1)}, where the population's own is about 0`],
      ["Chance of a mismatch", percent(fit.mismatch_chance)],
      ["Validation cost, Cllr", fit.cllr.toFixed(3)],
      ["Ratios that it supports", fit.bounds.join(" to ")],
    ]),
  ];
}

/** @param {Runner} runner */
function fitPanel(runner) {
  const fit = runner.status()?.fit;
  return panel(
    "Fit to this case",
    soft(
      "This calibrates on the population in the case's conditions. It does not show the ratio, which must not guide the choice.",
    ),
    runner.controls("Check the fit", "fit"),
    fit && !runner.changedSince(fit).length && [fit.pairs.map(fitOf), soft(fit.days.join(" "))],
  );
}

/** @param {Store} store @param {AbortSignal} signal */
export function population(store, signal) {
  const query = new Query("population", signal);
  const runner = new Runner(store, signal);
  const form = filterForm(store);
  return () => {
    const { path, where } = store.file.population;
    const census = query.get({ case: store.path, file: { population: { path, where } } });
    const columns = valueOf(query.latest)?.all;
    return h(
      "div",
      { class: "columns" },
      stack(
        source(store),
        panel("Filters", columns && form(columns), filters(store)),
        panel("Speakers that remain", awaited(census, "Counting…", remaining)),
      ),
      fitPanel(runner),
    );
  };
}
