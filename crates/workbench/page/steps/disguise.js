// What screening finds in each recording, the restored voice, and the examiner's own finding.

import { Runner } from "../case/runs.js";
import { whenDecided } from "../case/selection.js";
import { Query, valueOf } from "../query.js";
import { lanesOf } from "../signal/lanes.js";
import { Timeline } from "../signal/timeline.js";
import { awaited, button, choice, facts, note, panel, row, soft, stack } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { percent } from "../ui/format.js";
import { oneAtATime } from "./one-at-a-time.js";

/** @typedef {import("../case/store.js").Store} Store */
/** @typedef {import("../case/store.js").Listed} Listed */

/** The report lists no less probable voice either. */
const LEAST_SHOWN = 0.005;
/** What the case file and the findings call each side's voice and its shift. */
const SIDES = /** @type {const} */ ({
  questioned: { label: "The questioned voice", voice: "disguise", shift: "restored_semitones" },
  known: { label: "The suspect's voice", voice: "suspect_disguise", shift: "suspect_restored_semitones" },
});

/** @param {Screened} screened */
function findings({ screening }) {
  if (!screening) return note("There is too little speech to screen.");
  const { voices, median_f0_hz: f0, semitones_above_typical: rise, voiced_share: voiced } = screening;
  const bar = (/** @type {[string, number]} */ [name, share]) => [
    h("dt", {}, name),
    h("dd", { class: "bar" }, h("div", { style: `width: ${100 * share}%` })),
    h("dd", { class: "number" }, percent(share, 1)),
  ];
  const pitch =
    f0 !== null &&
    rise !== null &&
    `${f0.toFixed(0)} Hz, ${Math.abs(rise).toFixed(0)} semitones ${rise < 0 ? "below" : "above"} the usual`;
  return [
    h("dl", { class: "bars" }, voices.filter(([, share]) => share >= LEAST_SHOWN).map(bar)),
    facts([
      ["Median F0", pitch],
      ["Voiced", percent(voiced, 1)],
    ]),
    soft("Screening expects the sex that is given under “Recordings”, or else the sexes of the population."),
  ];
}

/**
 * The shifts of a recording that scored best in some pairs.
 * @param {Pair[]} pairs @param {Listed} listed @param {string} id @param {string} disguise
 */
function bestShifts(pairs, { side, item }, id, disguise) {
  const own = pairs.filter((pair) =>
    side === "known" ? pair.suspect === (item.speaker ?? "suspect") : pair.questioned === id,
  );
  const hypotheses = own.flatMap((pair) => pair.result?.hypotheses ?? []);
  const { voice, shift } = SIDES[side];
  return hypotheses.filter((one) => one[voice] === disguise).map((one) => one[shift]);
}

/** @param {Screened} screened @param {Timeline} timeline @param {(disguise: string) => unknown[]} bestOf */
function restorations({ restorations, alone }, timeline, bestOf) {
  if (alone)
    return soft("The shifts that are tried depend on both sides. They are listed once every recording can be read.");
  if (!Object.keys(restorations).length) return soft("The comparison tries no shift of this voice.");
  const shifts = (/** @type {[string, number[]]} */ [disguise, semitones]) => {
    const label = (/** @type {number} */ shift) =>
      `${shift > 0 ? "+" : "−"}${Math.abs(shift)} semitones${bestOf(disguise).includes(shift) ? " (best)" : ""}`;
    return row(
      soft(`To undo “${disguise}”`),
      semitones.map((shift) => button(label(shift), () => timeline.play(shift))),
    );
  };
  return [
    soft("These are the shifts that the comparison tries. Each plays the selection, or from the cursor."),
    row(button("Original", () => timeline.play())),
    Object.entries(restorations).map(shifts),
  ];
}

/** @param {Store} store @param {Side} side */
function finding(store, side) {
  const { voice, label } = SIDES[side];
  /** @type {import("../ui/controls.js").Option[]} */
  const voices = [
    ["auto", "As screened: weigh every plausible voice"],
    ["none", "No disguise"],
    ...store.start.disguises,
  ];
  const overrule = (/** @type {string} */ name) =>
    store.change(`set ${label.toLowerCase()}`, { [voice]: name === "auto" ? undefined : name });
  return panel(
    "Your finding",
    choice(label, voices, store.file[voice] ?? "auto", overrule),
    soft(`It holds for all ${side} recordings. The report says if you overrule the screening.`),
  );
}

/** @param {Store} store @param {string} path @param {AbortSignal} signal */
function recording(store, path, signal) {
  const timeline = new Timeline(store.path, path).open(signal);
  const query = new Query("screening", signal);
  const runner = new Runner(store, signal);

  return (/** @type {Listed} */ listed) => {
    const { side, item } = listed;
    const { file } = store;
    const screened = whenDecided(item, () => query.get({ case: store.path, item, known: side === "known", file }));
    const found = valueOf(screened);
    const result = runner.status()?.results.case;
    const pairs = result && !runner.changedSince(result).length ? result.pairs : [];
    const restored = found && restorations(found, timeline, (name) => bestShifts(pairs, listed, found.id, name));
    const overruled =
      file[SIDES[side].voice] && note("You have overruled the screening. Only your finding is weighed.");
    return [
      timeline.view({
        channel: found?.channel ?? item.channel,
        speech: found?.speech_s,
        lanes: lanesOf(item.turns ?? []),
      }),
      h(
        "div",
        { class: "columns" },
        panel("Screening", overruled, awaited(screened, "Reading the population, and screening…", findings)),
        stack(finding(store, side), restored && panel("The restored voice", restored)),
      ),
    ];
  };
}

/** @param {Store} store @param {AbortSignal} signal */
export function disguise(store, signal) {
  return oneAtATime(store, signal, ({ item }, shown) => recording(store, item.path, shown));
}
