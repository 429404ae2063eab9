// Installing CAM++, and adapting it.

import { browse } from "../ui/browse.js";
import { button, facts, panel, soft } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { percent } from "../ui/format.js";

const VOICES = { normal: "Normal voices", simulated: "Simulated disguise", real: "Really changed voices" };

/** @param {Measured} measured @returns {[string, string]} */
function change({ voice, speakers, before, after }) {
  return [VOICES[voice], `from ${percent(before.eer, 1)} to ${percent(after.eer, 1)}, on ${speakers} speakers`];
}

/** @param {import("../case/store.js").Store} store @param {import("../case/runs.js").Runner} runner */
export function systemsPanel(store, runner) {
  const { systems = [], adaptation } = runner.status() ?? {};
  const has = systems.includes("campplus");
  /** @param {string} label @param {Task} task @param {string} title @param {boolean} off */
  const fromFile = (label, task, title, off) => {
    const chosen = (/** @type {string} */ path) => runner.start(task, path);
    return button(label, () => browse({ store, title, folders: task === "adapt", chosen }), { off });
  };
  const cannotInstall = has || runner.running;
  const cannotAdapt = !has || runner.running;
  return panel(
    "Systems",
    h("p", { class: "path" }, `Installed: ${systems.join(", ")}`),
    soft("CAM++ makes far fewer errors than the built-in system. It is by 3D-Speaker, under the Apache-2.0 licence."),
    runner.controls("Download CAM++", "install", {
      off: cannotInstall,
      beside: fromFile("Install it from a file…", "install", "CAM++'s checkpoint", cannotInstall),
    }),
    soft(
      "Adapting teaches CAM++ that a changed voice is the same person, and makes the result the default. It takes up to an hour, and resumes if it is stopped. The open corpora are a download of 2 GB.",
    ),
    runner.controls("Adapt on the open corpora", "adapt", {
      off: cannotAdapt,
      beside: fromFile("Adapt on your own…", "adapt", "A folder of speakers, or a manifest", cannotAdapt),
    }),
    adaptation && [soft("Equal error rates on speakers held out:"), facts(adaptation.assessment.measured.map(change))],
  );
}
