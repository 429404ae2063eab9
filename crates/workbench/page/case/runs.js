// Starting, watching and cancelling the work that the server does on a case.

import { ask } from "../api.js";
import { Query, valueOf } from "../query.js";
import { button, note, row, soft, stack } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { undecided } from "./selection.js";

const POLL_MS = 200;
/** The recordings whose speaker must be chosen before a task. @type {{ [task in Task]?: Side[] }} */
const SIDES_HEARD = { compare: ["questioned", "known"], fit: ["questioned", "known"], group: ["questioned"] };
/** These leave no document, so the page shows their notes, among which are licences. @type {Task[]} */
const WITH_NOTES = ["install", "adapt"];

/** @param {Status["progress"]} progress */
function stageOf({ cancelled, stage, done, total }) {
  if (cancelled) return "Cancelling…";
  return total ? `${stage}: ${done} of ${total}` : "Starting…";
}

/** A run that is already going, from before a reload, is taken up. */
export class Runner {
  #store;
  #query;
  #polls = 0;
  /** The last answer after which a poll was planned. @type {Status | undefined} */
  #polled;

  /** @param {import("./store.js").Store} store @param {AbortSignal} signal */
  constructor(store, signal) {
    this.#store = store;
    this.#query = new Query("status", signal);
  }

  /** The latest that the server said. */
  status() {
    const { path, saving } = this.#store;
    const status = valueOf(this.#query.get({ case: path }, [saving.revision, this.#polls]));
    if (status && status !== this.#polled) {
      this.#polled = status;
      if (status.progress.running) setTimeout(() => this.#poll(), POLL_MS);
      if (status.revision !== saving.revision) saving.refresh();
    }
    return valueOf(this.#query.latest);
  }

  /** What has changed since something was found, for the case as the page shows it.
   * @param {{ changed: string[] }} found */
  changedSince({ changed }) {
    const { saving } = this.#store;
    return saving.saved && this.status()?.revision === saving.revision ? changed : ["the case"];
  }

  #poll() {
    this.#polls++;
    redraw();
  }

  /** @param {Task} task @param {string} [given] A file that it takes. */
  async start(task, given) {
    if (!(await this.#store.saving.save())) return;
    await ask("run", { case: this.#store.path, task, given });
    this.#poll();
  }

  get running() {
    return Boolean(this.status()?.progress.running);
  }

  /** @param {Task} task */
  #doubts(task) {
    return this.#store.recordings(SIDES_HEARD[task] ?? []).flatMap(({ item }) => {
      const doubt = undecided(item);
      return doubt ? [note(`${doubt} in ${item.path}. Pick the speaker under “Listen and mark”.`)] : [];
    });
  }

  /**
   * The button that starts a task, and the task's progress.
   * @param {string} label
   * @param {Task} task
   * @param {{ given?: string, off?: boolean, beside?: import("../ui/dom.js").Child }} options
   */
  controls(label, task, { given, off = false, beside } = {}) {
    const progress = this.status()?.progress;
    const own = progress?.task === task ? progress : undefined;
    const doubts = this.#doubts(task);
    const attributes = { class: "main", off: off || this.running || doubts.length > 0 };
    const start = button(label, () => this.start(task, given), attributes);
    const cancel = own?.running && button("Cancel", () => ask("cancel", { case: this.#store.path }));
    const ended = !own?.running && own;
    return stack(
      doubts,
      row(start, beside, cancel),
      this.#query.latest instanceof Error && note(this.#query.latest),
      this.running && !own && soft("Other work on this case is still running."),
      own?.running && [
        h("progress", { "aria-label": "Progress", value: own.done / (own.total || 1) }),
        soft(stageOf(own)),
      ],
      WITH_NOTES.includes(task) && own?.notes.map((text) => note(text)),
      h(
        "div",
        { role: "status" },
        ended && (ended.error ? note(ended.error, "bad") : ended.cancelled && note("The run was cancelled.")),
      ),
    );
  }
}

/** @param {NonNullable<Pair["refusal"]>} refusal */
export const refused = ({ reason, remedy }) => note(`Refused: ${reason}.\nRemedy: ${remedy}.`, "bad");
