// One channel over time: what is in view, what is selected, and what is heard.

import { ask } from "../api.js";
import { toMillisecond } from "../turns/turns.js";
import { tell } from "../ui/alerts.js";
import { button, checkbox, choice, note, row } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { clock } from "../ui/format.js";
import { keyList, press } from "../ui/keys.js";
import { heightOf, paint } from "./paint.js";
import { play, position, stop } from "./player.js";
import { followPointer } from "./pointer.js";
import { Tiles } from "./tiles.js";

/** The tops that the spectrogram can have. Past the usual one, the file is decoded again at its own rate. */
const TOPS_HZ = [4000, 5000, 8000, 12000, 16000, 24000];
const USUAL_TOP_HZ = 8000;
const SHORTEST_VIEW_S = 0.1;
/** A longer view has no tracks. */
const LONGEST_F0_S = 100;

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(Math.min(value, high), low);

/**
 * What a step shows on it.
 * @typedef {object} Content
 * @property {number | null} [channel] If none is given, the one that a comparison would take.
 * @property {Stretch[]} [speech]
 * @property {import("./lanes.js").Lane[]} [lanes]
 * @property {Stretch[]} [only] Playing skips everything else.
 * @property {{ line?: string, gain?: number }} [sound]
 */

export class Timeline {
  /** @type {Extent} */
  extent = { channel: 1, rate_hz: 0, file_rate_hz: 0, duration_s: 0, peaks: [], done: false, error: null };
  /** @type {Content} */
  content = {};
  /** Where the selection began, and where the cursor is. */
  anchor = 0;
  cursor = 0;
  start = 0;
  span = 20;
  /** Lanes as a drag would leave them. @type {Content["lanes"]} */
  dragged;
  canvas = document.createElement("canvas");
  #case;
  #topHz = USUAL_TOP_HZ;
  #formants = false;
  /** @type {Tiles | undefined} */
  #tiles;
  /** @type {unknown} */
  #problem;
  /** Ends when the step that shows it does. */
  #shown = AbortSignal.abort();
  #readings = 0;
  #frame = 0;
  /** Where the sound was at the last repaint. @type {number | undefined} */
  #heard;

  /**
   * @param {string} casePath
   * @param {string} path
   * @param {{ name?: string, editor?: import("../turns/editor.js").Editor }} options
   */
  constructor(casePath, path, { name = "Signal", editor } = {}) {
    this.#case = casePath;
    this.path = path;
    this.name = name;
    this.editor = editor;
    Object.assign(this.canvas, { className: "timeline", tabIndex: 0 });
    this.canvas.setAttribute("role", "application");
    this.canvas.setAttribute("aria-label", `${name}. Its keys are listed below it.`);
    this.canvas.onkeydown = (event) => press(this.keys, event);
    followPointer(this);
  }

  /** Reads the file anew, and keeps the picture up until `signal` ends. @param {AbortSignal} signal */
  open(signal) {
    this.#shown = signal;
    const observer = new ResizeObserver(() => this.draw());
    observer.observe(this.canvas);
    signal.addEventListener("abort", () => {
      observer.disconnect();
      this.#tiles = undefined;
      if (this.sounding !== undefined) stop();
    });
    // The file may have been replaced while the window was in the background.
    addEventListener("focus", () => this.#read(), { signal });
    void this.#read();
    return this;
  }

  /** Follows the server's decoding to its end. */
  async #read(reading = ++this.#readings) {
    const { case: casePath, path, wide } = this.source;
    const extent = await ask("view", { case: casePath, path, wide }).catch((error) => /** @type {Error} */ (error));
    if (reading !== this.#readings || this.#shown.aborted) return;
    redraw();
    this.#problem = extent instanceof Error ? extent : extent.error;
    if (extent instanceof Error) return;
    const replaced = this.extent.done && JSON.stringify(extent) !== JSON.stringify(this.extent);
    if (replaced || extent.rate_hz !== this.extent.rate_hz) this.#tiles = undefined;
    this.extent = extent;
    if (extent.done) this.show(this.start, this.span);
    else setTimeout(() => this.#read(reading), extent.duration_s ? 300 : 40);
  }

  /** @returns {Source} */
  get source() {
    const channel = this.content.channel ?? this.extent.channel;
    return { case: this.#case, path: this.path, wide: this.#topHz > USUAL_TOP_HZ, channel, formants: this.#formants };
  }

  get tiles() {
    const { source } = this;
    if (source.channel !== this.#tiles?.source.channel || source.formants !== this.#tiles.source.formants) {
      this.#tiles = new Tiles(source, () => this.draw());
    }
    return this.#tiles;
  }

  get topHz() {
    return Math.min(this.#topHz, this.extent.rate_hz / 2);
  }

  get lanes() {
    return this.dragged ?? this.content.lanes ?? [];
  }

  get end() {
    return this.start + this.span;
  }

  /** @returns {Stretch} */
  get selection() {
    return [Math.min(this.anchor, this.cursor), Math.max(this.anchor, this.cursor)];
  }

  get sounding() {
    return position(this);
  }

  /** @param {number} start @param {number} span */
  show(start, span) {
    this.span = clamp(span, SHORTEST_VIEW_S, this.extent.duration_s);
    this.start = clamp(start, 0, this.extent.duration_s - this.span);
    redraw();
  }

  /** @param {number} factor */
  zoom(factor, around = clamp(this.cursor, this.start, this.end)) {
    this.show(around - (around - this.start) * factor, this.span * factor);
  }

  /** A time within the recording. @param {number} time */
  within(time) {
    return clamp(toMillisecond(time), 0, this.extent.duration_s);
  }

  /** Brings the cursor into view. @param {number} anchor @param {number} cursor */
  select(anchor, cursor) {
    this.anchor = this.within(anchor);
    this.cursor = this.within(cursor);
    this.show(this.#cursorInView() ? this.start : this.cursor - this.span / 2, this.span);
  }

  #cursorInView() {
    return toMillisecond(this.start) <= this.cursor && this.cursor <= toMillisecond(this.end);
  }

  /** The selection, or else from the cursor on. If neither is in view, from the start of the view. */
  get stretches() {
    let [from, to] = this.selection;
    if (from === to || to <= this.start || from >= this.end) {
      from = from === to && this.#cursorInView() && from < this.extent.duration_s ? from : this.start;
      to = this.extent.duration_s;
    }
    /** @type {Stretch[]} */
    const inside = (this.content.only ?? [[from, to]]).map(([start, end]) => [
      Math.max(start, from),
      Math.min(end, to),
    ]);
    return inside.filter(([start, end]) => start < end);
  }

  /** Plays, moved by so many `semitones`. */
  play(semitones = 0) {
    this.#heard = this.start;
    play(this, { ...this.source, ...this.content.sound, semitones }, this.stretches).catch(tell);
  }

  toggle() {
    if (this.sounding === undefined) this.play();
    else stop();
  }

  /** @param {number} to @param {boolean} extend */
  #move(to, extend) {
    this.select(extend ? this.anchor : to, to);
  }

  /** @type {import("../ui/keys.js").Key[]} */
  #keys = [
    { keys: [" "], shown: "Space", does: "Play or stop", action: () => this.toggle() },
    {
      keys: ["ArrowLeft", "ArrowRight"],
      shown: "Left, Right",
      does: "Move the cursor; with Shift, select",
      action: (key, shift) => {
        const from = shift || this.#cursorInView() ? this.cursor : this.start;
        this.#move(from + ((key === "ArrowLeft" ? -1 : 1) * this.span) / 100, shift);
      },
    },
    {
      keys: ["Home", "End"],
      does: "Go to the start or the end; with Shift, select",
      action: (key, shift) => this.#move(key === "Home" ? 0 : Infinity, shift),
    },
    {
      keys: ["PageUp", "PageDown"],
      shown: "Page Up, Page Down",
      does: "Scroll",
      action: (key) => this.show(this.start + (key === "PageUp" ? -0.9 : 0.9) * this.span, this.span),
    },
    { keys: ["+", "=", "-"], shown: "+, −", does: "Zoom in or out", action: (key) => this.zoom(key === "-" ? 2 : 0.5) },
    { keys: ["A"], does: "Show all", action: () => this.show(0, Infinity) },
  ];

  get keys() {
    return [...this.#keys, ...(this.editor?.keys ?? [])];
  }

  /** Asks for one repaint, and for more while it plays. */
  draw() {
    if (this.#frame) return;
    this.#frame = requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.#shown.aborted) return;
      const { sounding } = this;
      // The view follows the sound out of it, unless the user has scrolled away.
      const followed = this.#heard !== undefined && this.#heard <= this.end;
      if (sounding !== undefined && followed && sounding > this.end) this.show(sounding, this.span);
      this.#heard = sounding;
      paint(this);
      if (sounding !== undefined) this.draw();
    });
  }

  #readout() {
    const [from, to] = this.selection;
    const place = from < to ? `${clock(from)} to ${clock(to)} (${(to - from).toFixed(2)} s)` : clock(this.cursor);
    const reading = this.extent.done ? "" : ", still reading";
    return `${place} of ${clock(this.extent.duration_s)}${reading}${this.span > LONGEST_F0_S ? ". Zoom in for F0 and formants" : ""}`;
  }

  #rangeChoice() {
    const highest = Math.min(this.extent.file_rate_hz / 2, Math.max(...TOPS_HZ));
    const tops = [...TOPS_HZ.filter((top) => top < highest), highest];
    /** @type {[string, string][]} */
    const options = tops.map((top) => [String(top), `${+(top / 1000).toFixed(1)} kHz`]);
    const pick = (/** @type {string} */ top) => {
      this.#topHz = Number(top);
      void this.#read();
    };
    return highest > 0 && choice("Spectrogram up to", options, String(Math.min(this.#topHz, highest)), pick, "inline");
  }

  /** @param {Content} content @param {import("../ui/dom.js").Child} extras More controls. */
  view(content, extras = null, listsKeys = true) {
    this.content = content;
    this.canvas.style.height = `${heightOf(this)}px`;
    this.draw();
    const repeats = { repeats: true };
    const controls = row(
      button(this.sounding === undefined ? "Play" : "Stop", () => this.toggle(), { class: "main play", ...repeats }),
      button("Zoom in", () => this.zoom(0.5), repeats),
      button("Zoom out", () => this.zoom(2), repeats),
      button("All", () => this.show(0, Infinity)),
      h("span", { class: "soft grow", role: "status" }, this.#readout()),
      extras,
      checkbox("Formants", this.#formants, (shown) => (this.#formants = shown)),
      this.#rangeChoice(),
    );
    const unreadable = this.#problem instanceof Error;
    return h(
      "section",
      { "aria-label": this.name, tabindex: -1 },
      Boolean(this.#problem) && note(this.#problem, "bad"),
      unreadable ? extras : [controls, this.canvas, listsKeys && keyList(this.keys)],
    );
  }
}
