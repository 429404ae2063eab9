// A result that lies beside the case: whether it still holds, its files, and its document.

import { note, row, soft } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @type {Record<ResultKind, string>} */
const TITLES = { case: "The report", group: "The groups", audit: "The audit", validation: "The validation document" };
const DOCUMENT = "report.html";

/**
 * The latest result of a kind. One that is out of date says so, and offers no files.
 * @template {ResultKind} K
 * @param {import("./store.js").Store} store
 * @param {import("./runs.js").Runner} runner
 * @param {K} kind
 * @param {(result: NonNullable<Status["results"][K]>, stale: boolean) => import("../ui/dom.js").Child} summary
 */
export function lastResult(store, runner, kind, summary = () => null) {
  const result = runner.status()?.results[kind];
  if (!result) return undefined;
  const changed = runner.changedSince(result);
  const stale = changed.length > 0;
  const address = (/** @type {string} */ name) =>
    `result?${new URLSearchParams({ case: store.path, kind, number: String(result.number), name })}`;
  const save = (/** @type {string} */ name) =>
    h("a", { class: "button", href: address(name), download: name }, `Save ${name}`);
  const printable = result.files.includes(DOCUMENT);
  const print = h("a", { class: "button", href: address(DOCUMENT), target: "_blank" }, "Open to print");
  const frame = h("iframe", { key: result.number, title: TITLES[kind], sandbox: "", src: address(DOCUMENT) });
  return [
    h(
      "div",
      { role: "status", class: "stack" },
      stale && note(`This result is out of date. Changed since: ${changed.join(", ")}. Run it again.`, "bad"),
      summary(result, stale),
    ),
    !stale && [row(result.files.map(save), printable && print), printable && frame],
    soft(`Its files are in ${result.folder}`),
  ];
}
