// Test recordings as WAV files.

const RATE = 8000;
const VOWELS = [
  [730, 1090, 2440],
  [330, 2200, 3000],
  [350, 870, 2240],
  [530, 1840, 2480],
  [570, 840, 2410],
];

function random(seed) {
  let state = Math.imul(seed + 1, 2654435761);
  return (low, high) => {
    state = (Math.imul(state ^ (state >>> 15), 2246822519) + 374761393) | 0;
    return low + ((state >>> 0) / 2 ** 32) * (high - low);
  };
}

/** A made-up voice: pulses through three resonances that move from vowel to vowel. */
export function speak(speaker, take, seconds) {
  const [own, draw, samples] = [random(speaker), random(1000 * speaker + take + 500), []];
  const [pitch, vowels] = [own(90, 170), VOWELS.map((vowel) => vowel.map((hz) => hz * own(0.85, 1.15)))];
  while (samples.length < seconds * RATE) {
    const [length, f0, formants] = [draw(800, 1800), pitch * draw(0.9, 1.1), vowels[Math.floor(draw(0, 5))]];
    const states = formants.map(() => [0, 0]);
    for (let index = 0, phase = 0; index < length; index++) {
      phase += (f0 * (1.05 - (0.1 * index) / length)) / RATE;
      const source = Math.floor(phase) + draw(-0.02, 0.02);
      phase %= 1;
      const ring = (hz, at) =>
        (states[at] = [
          source + 1.9 * Math.cos((2 * Math.PI * hz) / RATE) * states[at][0] - 0.9025 * states[at][1],
          states[at][0],
        ])[0];
      samples.push(0.05 * formants.map(ring).reduce((a, b) => a + b) * Math.sqrt(Math.sin((Math.PI * index) / length)));
    }
    if (draw(0, 1) < 0.3) samples.push(...Array(1800).fill(0));
  }
  return samples.slice(0, seconds * RATE).map((sample) => sample + draw(-3e-4, 3e-4));
}

/** Channels of equal length, at 8 kHz. */
export function wav(...channels) {
  const data = Buffer.from(
    Int16Array.from(channels[0].flatMap((_, index) => channels.map((channel) => channel[index] * 3e4))).buffer,
  );
  const head = Buffer.from("RIFF....WAVEfmt \x10\0\0\0\x01\0............\x10\0data....", "latin1");
  [
    [4, data.length + 36],
    [24, RATE],
    [28, 2 * RATE * channels.length],
    [40, data.length],
  ].forEach(([at, value]) => head.writeUInt32LE(value, at));
  [
    [22, channels.length],
    [32, 2 * channels.length],
  ].forEach(([at, value]) => head.writeUInt16LE(value, at));
  return Buffer.concat([head, data]);
}
