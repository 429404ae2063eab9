// A result is shown as what it is, and only for as long as it is true.

import { expect } from "@playwright/test";
import { rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";

import { heard, press, step, test, turnsLine } from "./bench.js";
import { speak, wav } from "./sounds.js";

const TOWN = { top: 'disguise = "none"\nsuspect_disguise = "none"', population: 'path = "town/people.csv"' };
const outdated = (page) => page.getByText("This result is out of date");

async function run(page) {
  await press(page, "Run the comparison");
  await expect(page.locator("iframe")).toBeVisible();
}

test("a result is out of date once any of its inputs has changed", async ({ page, bench }) => {
  const after = async (change, changed) => {
    change();
    await page.reload();
    await expect(page.getByText("Likelihood ratio")).toBeVisible();
    if (changed) await expect(outdated(page)).toContainText(`Changed since: ${changed}.`);
    await expect(page.locator("iframe")).toHaveCount(changed ? 0 : 1);
  };
  // The other sound has the same size and the same time of modification.
  const replace = (name, sound) => {
    const { atime, mtime } = statSync(join(bench.folder, name));
    bench.write(name, wav(sound));
    utimesSync(join(bench.folder, name), atime, mtime);
  };
  bench.populate();
  bench.write("marks.txt", "0\t19\tsuspect\n");
  await bench.open(6, { ...TOWN, interview: 'annotation = "marks.txt"' });
  await run(page);
  const [{ bounded }] = JSON.parse(bench.read("results/case-1/findings.json")).comparisons;
  await expect(page.getByText("This ratio is held at the bound")).toHaveCount(Number(bounded));
  await after(() => replace("call.wav", speak(101, 1, 20)), "the recordings");
  await after(() => replace("call.wav", speak(100, 1, 20)), false);
  await after(() => bench.write("marks.txt", "0\t9\tsuspect\n"), "the recordings");
  bench.write("marks.txt", "0\t19\tsuspect\n");
  await after(() => replace("town/3.wav", speak(50, 1, 9)), "the population");
  bench.populate();
  await after(
    () => bench.write("town/people.csv", bench.read("town/people.csv").replace(",0,0,", ",1,0,")),
    "the population",
  );
  await after(() => bench.populate(), false);

  await page.getByLabel("Notes").fill("Heard again");
  await expect(outdated(page)).toContainText("the case");
  await press(page, "Undo");
  await expect(page.locator("iframe")).toBeVisible();
  await bench.saved();
  await after(() => rmSync(join(bench.folder, "results/case-1/inputs.json")), "the program");
});

test("the headline and the screening say what the report says", async ({ page, bench }) => {
  await page.goto(bench.address);
  await press(page, "Open the example");
  await expect(page.getByLabel("Examiner")).toBeVisible();
  // Only the population then says whose voices to expect.
  bench.write("example-1/CASE.toml", bench.read("example-1/CASE.toml").replaceAll('sex = "m"', ""));
  await step(page, "Compare");
  await run(page);
  await expect(page.locator(".headline")).toContainText("for screening only");

  const findings = JSON.parse(bench.read("example-1/results/case-1/findings.json"));
  await step(page, "Disguise");
  const screenings = {
    "Questioned: synthetic-call.wav": findings.screenings[0],
    "Known: synthetic-interview-2.opus": findings.suspects[0].screenings[1],
  };
  for (const [name, { voices, semitones_above_typical: rise }] of Object.entries(screenings)) {
    await press(page, name);
    const bars = voices
      .filter(([, share]) => share >= 0.005)
      .map(([voice, share]) => `${voice}${(100 * share).toFixed(1)} %`);
    await expect(page.locator(".bars")).toHaveText(bars.join(""));
    await expect(page.getByText(`Hz, ${Math.abs(rise).toFixed(0)} semitones`)).toBeVisible();
    await expect(page.getByText("tries no shift")).toBeVisible();
  }
});

test("the restored voice has only the shifts that are tried", async ({ page, bench }) => {
  bench.populate();
  await bench.open(4, TOWN);
  await expect(page.getByText("tries no shift")).toBeVisible();
  await page.getByLabel("The questioned voice").selectOption("changer-up");
  await expect(page.getByText("You have overruled the screening")).toBeVisible();
  expect(await heard(page, () => press(page, "−6 semitones"))).toMatchObject({ semitones: -6 });
  await expect(page.getByRole("button", { name: /^\+.* semitones/ })).toHaveCount(0);

  await press(page, "Known: interview.wav");
  await expect(page.getByText("tries no shift")).toBeVisible();
  await page.getByLabel("The suspect's voice").selectOption("changer-down");
  expect(await heard(page, () => press(page, "+6 semitones"))).toMatchObject({ path: "interview.wav", semitones: 6 });
  expect(await bench.saved()).toMatchObject({ disguise: "changer-up", suspect_disguise: "changer-down" });

  await step(page, "Recordings");
  await press(page, "Remove call.wav");
  await step(page, "Disguise");
  await expect(page.getByText("Voiced")).toBeVisible();
  await expect(page.getByText("depend on both sides")).toBeVisible();
});

test("the report gives the examiner's finding no probability", async ({ page, bench }) => {
  bench.populate();
  await bench.open(6, { ...TOWN, top: 'disguise = "low"\nsuspect_disguise = "none"' });
  await run(page);
  await expect(page.frameLocator("iframe").getByRole("row", { name: /^low/ })).not.toContainText("%");
});

test("refusals and errors give remedies that the page has", async ({ page, bench }) => {
  const said = async (text) => {
    await press(page, "Run the comparison");
    await expect(page.getByText(text)).toBeVisible();
    await expect(page.locator("main")).not.toContainText(/--\w|`unguise/);
  };
  await bench.open(6, { top: 'disguise = "changer-up"' });
  await said(/Remedy: choose a population with recordings/);
  await page.goto("about:blank");
  await bench.open(6, { sound: wav(speak(101, 1, 18), speak(100, 1, 18)) });
  await said(/different channels[^]*under “Listen and mark”/);
  await page.goto("about:blank");
  await bench.open(6, { call: `label = "brief"\n${turnsLine("brief 2 4")}` });
  await said(/Refused: the questioned recording has \S+ s of speech/);
});

test("a run outlives a reload, and can be cancelled", async ({ page, bench }) => {
  // A large population in a voice changer is far more work than a reload.
  for (let speaker = 0; speaker < 100; speaker++) bench.write(`many/${speaker}.wav`, wav(speak(200 + speaker, 0, 20)));
  await bench.open(6, { top: 'disguise = "changer-down"', population: 'path = "many"' });
  await press(page, "Run the comparison");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await page.reload();
  await press(page, "Cancel");
  await expect(page.getByText("The run was cancelled.")).toBeVisible();
});
