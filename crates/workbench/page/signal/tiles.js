// The tiles of one channel, fetched as the screen needs them.

import { bytes } from "../api.js";
import { tell } from "../ui/alerts.js";

export const COLUMNS = 256;
export const ROWS = 128;
/** Of a column: its lowest sample, its highest sample, F0, and F1 to F4. */
export const NUMBERS = 7;
const MAX_TILES = 400;
const AT_ONCE = 3;
/** The spectrogram is black this far below the channel's peak, and white this much further down. */
const BLACK_DB = 17;
const RANGE_DB = 50;

/** `reach` is how much was decoded when it was made.
 * @typedef {{ start: number, step: number, numbers: Float32Array, image: OffscreenCanvas, reach: number }} Tile */

/** @param {Uint8Array} spectra @param {number} peak */
function spectrogram(spectra, peak) {
  const pixels = new ImageData(COLUMNS, ROWS);
  const black = BLACK_DB - 20 * Math.log10(Math.max(peak, 1e-4));
  for (let index = 0; index < spectra.length; index++) {
    const at = 4 * ((ROWS - 1 - (index % ROWS)) * COLUMNS + Math.floor(index / ROWS));
    pixels.data[at] = pixels.data[at + 1] = pixels.data[at + 2] = (255 * (spectra[index] / 2 - black)) / RANGE_DB;
    pixels.data[at + 3] = 255;
  }
  const image = new OffscreenCanvas(COLUMNS, ROWS);
  image.getContext("2d")?.putImageData(pixels, 0, 0);
  return image;
}

export class Tiles {
  /** @type {Map<string, Tile>} */
  #tiles = new Map();
  /** @type {Set<string>} */
  #asked = new Set();

  /** @param {Source} source @param {() => void} arrived */
  constructor(source, arrived) {
    this.source = source;
    this.arrived = arrived;
  }

  /**
   * The tiles at hand for a stretch, with those of other scales first to stand in for any that are missing.
   * @param {number} start @param {number} end @param {number} width In pixels. @param {Extent} extent
   */
  covering(start, end, width, extent) {
    const step = 2 ** Math.round(Math.log2((end - start) / width));
    const length = COLUMNS * step;
    /** @type {Tile[]} */
    const own = [];
    let whole = true;
    for (let index = Math.floor(start / length); index * length < Math.min(end, extent.duration_s); index++) {
      const tile = this.#tiles.get(`${step} ${index}`);
      if (tile) own.push(tile);
      else whole = false;
      if (!tile || tile.reach < Math.min((index + 1) * length, extent.duration_s))
        void this.#fetch(step, index, extent);
    }
    const others = whole
      ? []
      : [...this.#tiles.values()].filter(
          (tile) =>
            tile.step > step / 4 && tile.step !== step && tile.start < end && tile.start + COLUMNS * tile.step > start,
        );
    return [...others.sort((a, b) => b.step - a.step), ...own];
  }

  /** @param {number} step @param {number} index @param {Extent} extent */
  async #fetch(step, index, { duration_s: reach, peaks }) {
    const name = `${step} ${index}`;
    const start = index * COLUMNS * step;
    // What is still wanted when a place comes free is asked for then, so a quick scroll leaves no queue.
    if (this.#asked.has(name) || this.#asked.size >= AT_ONCE) return;
    this.#asked.add(name);
    try {
      const buffer = await bytes("tile", { ...this.source, start, step });
      const numbers = new Float32Array(buffer, 0, NUMBERS * COLUMNS);
      this.#tiles.set(name, {
        start,
        step,
        numbers,
        image: spectrogram(new Uint8Array(buffer, numbers.byteLength), peaks[this.source.channel - 1]),
        reach,
      });
      if (this.#tiles.size > MAX_TILES) this.#tiles.delete([...this.#tiles.keys()][0]);
      this.#asked.delete(name);
      this.arrived();
    } catch (error) {
      tell(error);
    }
  }
}
