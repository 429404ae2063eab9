// Draws a timeline. From the top: the times, the waveform, the spectrogram with its tracks, the speech, the speakers' lanes,
// and a bar that shows where the view lies in the whole.

import { overlap } from "../turns/turns.js";
import { clock } from "../ui/format.js";
import { COLUMNS, NUMBERS, ROWS } from "./tiles.js";

/** @typedef {import("./timeline.js").Timeline} Timeline */

// In pixels.
const LEFT = 92;
const RIGHT = 44;
const TIMES = 20;
const SPEECH = 14;
const LANE = 22;
const BAR = 16;
const SIGNAL = { editing: 230, listening: 150 };

const F0_TOP_HZ = 600;
const TICKS_S = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200];
const SOFT = "#59636f";
const F0_TEXT = "#0077ad";

/** Where everything lies: the upper edge of each band, and the times along them. */
export class Layout {
  /** @param {Timeline} timeline */
  constructor({ canvas, editor, lanes, start, span }) {
    const signal = editor ? SIGNAL.editing : SIGNAL.listening;
    this.start = start;
    this.span = span;
    this.width = canvas.clientWidth - LEFT - RIGHT;
    this.wave = TIMES;
    this.spectrum = TIMES + Math.round(0.28 * signal);
    this.speech = TIMES + signal;
    this.lanes = this.speech + SPEECH;
    this.bar = this.lanes + LANE * lanes.length;
  }

  /** @param {number} time */
  x = (time) => LEFT + ((time - this.start) / this.span) * this.width;
  /** How far along the view a pixel lies, from 0 to 1. @param {number} x */
  share = (x) => (x - LEFT) / this.width;
  /** @param {number} x */
  time = (x) => this.start + this.share(x) * this.span;
  /** @param {number} y */
  lane = (y) => Math.floor((y - this.lanes) / LANE);
}

/** @param {Timeline} timeline */
export const heightOf = (timeline) => new Layout(timeline).bar + BAR;

class Painter {
  /** @param {Timeline} timeline @param {CanvasRenderingContext2D} pen */
  constructor(timeline, pen) {
    this.timeline = timeline;
    this.pen = pen;
    this.layout = new Layout(timeline);
  }

  /** @param {string} colour @param {number} left @param {number} right @param {number} top @param {number} bottom */
  box(colour, left, right, top, bottom) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(left, top, Math.max(right - left, 1), bottom - top);
  }

  /** @param {string} text @param {number} x @param {number} y @param {CanvasTextAlign} textAlign @param {number} [room] */
  write(text, x, y, textAlign, fillStyle = SOFT, room) {
    Object.assign(this.pen, { fillStyle, textAlign, textBaseline: "middle" });
    this.pen.fillText(text, x, y, room);
  }

  signal() {
    const { timeline, pen } = this;
    const { extent, start, end } = timeline;
    const { x, width, wave, spectrum, speech } = this.layout;
    const middle = (wave + spectrum) / 2;
    const gain = (0.47 * (spectrum - wave)) / (extent.peaks[timeline.source.channel - 1] || 1);
    const rows = (ROWS * timeline.topHz) / (extent.rate_hz / 2);
    for (const tile of timeline.tiles.covering(start, end, width, extent)) {
      const left = Math.floor(x(tile.start));
      const right = Math.ceil(x(tile.start + COLUMNS * tile.step));
      this.box("#fff", left, right, wave, spectrum);
      pen.drawImage(tile.image, 0, ROWS - rows, COLUMNS, rows, left, spectrum, right - left, speech - spectrum);
      for (let column = 0; column < COLUMNS; column++) {
        const [low, high, f0, ...formants] = tile.numbers.subarray(NUMBERS * column, NUMBERS * (column + 1));
        const at = x(tile.start + column * tile.step);
        const next = at + (right - left) / COLUMNS + 0.3;
        this.box("#27496b", at, next, middle - high * gain - 0.4, middle - low * gain + 0.4);
        const level = speech - (Math.min(f0, F0_TOP_HZ) / F0_TOP_HZ) * (speech - spectrum);
        if (f0) this.box("#00a5e8", at - 0.7, at + 1.8, level - 1.3, level + 1.3);
        for (const hz of formants.filter((own) => own && own < timeline.topHz)) {
          const y = speech - (hz / timeline.topHz) * (speech - spectrum);
          this.box("#e0281e", at, at + 1.4, y - 0.8, y + 0.8);
        }
      }
    }
  }

  turns() {
    const { timeline } = this;
    const { x, speech, lanes } = this.layout;
    for (const [start, end] of timeline.content.speech ?? []) {
      if (overlap({ start, end }, timeline)) this.box("#6f9bc4", x(start), x(end), speech + 4, lanes - 3);
    }
    const picked = timeline.editor?.picked;
    for (const [index, { turns, colour, offered }] of timeline.lanes.entries()) {
      const top = lanes + index * LANE;
      for (const turn of turns.filter((own) => overlap(own, timeline))) {
        const left = Math.max(x(turn.start), LEFT - 2);
        const right = x(turn.end) - 1;
        if (turn === picked) this.box("#f2b01e", left - 2, right + 2, top, top + LANE);
        this.box(offered ? `${colour}38` : colour, left, right, top + 2, top + LANE - 2);
        const fits = right - left > 30 && left + 5 + this.pen.measureText(turn.label).width < right;
        if (fits) this.write(turn.label, left + 5, top + LANE / 2, "left", offered ? colour : "#fff");
      }
    }
  }

  times() {
    const { start, end, span, selection, cursor, sounding } = this.timeline;
    const { x, width, wave, bar } = this.layout;
    const step = TICKS_S.find((own) => own > (span * 80) / width) ?? span;
    for (let tick = Math.floor(start / step); tick * step < end; tick++) {
      this.box("#aab4c0", x(tick * step), 0, 6, wave);
      this.write(clock(tick * step, step < 1 ? 2 : 0), x(tick * step) + 4, 11, "left");
    }
    this.box("#e8a83038", x(selection[0]), x(selection[1]), wave, bar);
    this.box("#b36b00", x(cursor), 0, wave, bar);
    if (sounding !== undefined) this.box("#d22", x(sounding), x(sounding) + 1.5, 0, bar);
  }

  margins() {
    const { timeline } = this;
    const { width, wave, spectrum, speech, lanes, bar } = this.layout;
    for (const top of [wave, spectrum, speech]) this.box("#d6dbe2", 0, LEFT + width + RIGHT, top, top + 1);
    for (const share of [0.25, 0.5, 0.75]) {
      const level = speech - share * (speech - spectrum);
      this.write(`${+((share * timeline.topHz) / 1000).toFixed(2)} kHz`, LEFT - 6, level, "right");
      this.write(String(share * F0_TOP_HZ), LEFT + width + 6, level, "left", F0_TEXT);
    }
    this.write("F0 Hz", LEFT + width + 6, spectrum + 8, "left", F0_TEXT);
    this.write(`Channel ${timeline.source.channel}`, LEFT - 6, (wave + spectrum) / 2, "right");
    this.write("Speech", LEFT - 6, speech + 8, "right");
    for (const [index, { name, colour, offered }] of timeline.lanes.entries()) {
      this.write(offered ? `${name}?` : name, LEFT - 6, lanes + (index + 0.5) * LANE, "right", colour, LEFT - 10);
    }
    const whole = (/** @type {number} */ time) => LEFT + Math.min(time / timeline.extent.duration_s, 1) * width;
    const left = whole(timeline.start);
    this.box("#e8ebef", LEFT, LEFT + width, bar + 3, bar + BAR - 3);
    this.box("#8794a3", left, Math.max(whole(timeline.end), left + 6), bar + 3, bar + BAR - 3);
  }
}

/** @param {Timeline} timeline */
export function paint(timeline) {
  const { canvas } = timeline;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const painter = new Painter(timeline, pen);
  const { width, bar } = painter.layout;
  if (width <= 0 || !timeline.extent.duration_s) return;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  painter.margins();
  pen.beginPath();
  pen.rect(LEFT, 0, width, bar);
  pen.clip();
  painter.signal();
  painter.turns();
  painter.times();
}
