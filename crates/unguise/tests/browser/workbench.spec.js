import { expect } from "@playwright/test";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { picture, test } from "./bench.js";
import { speak, wav } from "./sounds.js";

const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();
const step = (page, name) => page.getByRole("navigation").getByRole("link", { name }).click();
const saved = (page) => expect(page.locator("#saved")).toHaveText("Saved");

function makePopulation(folder) {
  mkdirSync(folder);
  const rows = Array.from({ length: 44 }, (_, index) => [index >> 1, index % 2]).map(([speaker, session]) => {
    writeFileSync(join(folder, `${speaker}-${session}.wav`), wav(speak(speaker, session, 9)));
    return `${speaker}-${session}.wav,${speaker},${session},m,${16 + speaker}`;
  });
  writeFileSync(join(folder, "people.csv"), ["path,speaker,session,sex,age", ...rows].join("\n"));
}

async function drop(page, side, name, bytes) {
  const transfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], name));
      return transfer;
    },
    [name, bytes.toString("base64")],
  );
  await page.getByRole("region", { name: side }).locator(".drop").dispatchEvent("drop", { dataTransfer: transfer });
  await expect(page.getByText(`exhibits/${name}`, { exact: true })).toBeVisible();
}

async function openExample(page, bench) {
  await page.goto(bench.address);
  await picture(page, "0-start");
  await press(page, "Open the example");
  await step(page, "Listen and mark");
  await expect(page.getByText("Net speech")).toBeVisible();
}

/** By keyboard alone: a tenth of the view for each of `from` and `length`. */
async function mark(page, label, from, length) {
  await page.getByLabel("Label for the selection").fill(label);
  await page.getByRole("application").focus();
  for (const key of [
    "Home",
    ...Array(10 * from).fill("ArrowRight"),
    ...Array(10 * length).fill("Shift+ArrowRight"),
    "m",
  ])
    await page.keyboard.press(key);
}

const labels = (bench, folder) =>
  [...readFileSync(join(bench.folder, folder, "CASE.toml"), "utf8").matchAll(/label = "(\w+)" }/g)].map(
    (found) => found[1],
  );

test("a case goes through all five steps to the command line's ratio", async ({ page, bench }) => {
  makePopulation(join(bench.folder, "town"));
  await page.goto(bench.address);
  await page.getByLabel("Case reference").fill("<i>17</i>");
  await page.keyboard.press("Enter");
  await page.getByLabel("Examiner").fill("The examiner");
  await drop(page, "Questioned", "call.wav", wav(speak(101, 1, 18), speak(100, 1, 18)));
  await drop(page, "Known", "interview.wav", wav([...speak(100, 2, 12), ...speak(105, 1, 7), ...speak(100, 3, 10)]));
  await expect(page.getByText("Its 2 channels differ")).toBeVisible();
  await expect(page.locator("#case-name")).toHaveText("<i>17</i>");
  await picture(page, "1-recordings");

  await page.keyboard.press("Alt+2");
  await page.getByLabel("Channel").selectOption("2");
  await expect(page.getByText("Net speech")).toBeVisible();
  await press(page, "Play");
  await press(page, "Stop");
  await press(page, "Known: interview.wav");
  await press(page, "Propose turns");
  await press(page, "Accept these turns");
  await page.getByLabel("Speaker to compare").selectOption("speaker 1");
  await page.getByLabel("Turn 1, start").fill("0.25");
  await page.keyboard.press("Tab");
  await expect(page.getByText(/s of 2[012]\.\d s/)).toBeVisible();
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export TextGrid")]);
  await page.locator("input[type=file]").setInputFiles(await download.path());
  await expect(page.getByRole("button", { name: "Discard" })).toBeVisible();
  await expect(page.getByLabel("Turn 1, start")).toHaveValue("0.25");
  await press(page, "Accept these turns");
  await picture(page, "2-listen");

  await step(page, "Disguise");
  await expect(page.getByText("Voiced")).toBeVisible();
  await page.getByLabel("The questioned voice").selectOption("changer-up");
  const [sound] = await Promise.all([page.waitForResponse(/sound$/), press(page, "−6 semitones")]);
  expect([sound.status(), sound.request().postDataJSON().semitones]).toEqual([200, -6]);
  await page.getByLabel("The questioned voice").selectOption("none");
  await picture(page, "3-disguise");

  await step(page, "Population");
  for (const name of ["Choose a folder or manifest…", "town/", "people.csv"]) await press(page, name);
  await expect(page.getByText("22 speakers")).toBeVisible();
  await page.getByLabel("Column").selectOption("age");
  await page.getByLabel("Test").selectOption(">=");
  await page.getByLabel("Value").fill("18");
  await page.keyboard.press("Enter");
  await expect(page.getByText("20 speakers")).toBeVisible();
  await press(page, "Check the fit");
  await expect(page.getByText("Atypicality")).toBeVisible();
  await picture(page, "4-population");

  await step(page, "Compare");
  await page.getByLabel("Same speaker").fill("The caller is the man interviewed.");
  await press(page, "Run the comparison");
  const ratio = Number(await page.locator("[data-log10-lr]").getAttribute("data-log10-lr"));
  await expect(page.frameLocator("iframe").getByText("The caller is the man interviewed.")).toBeVisible();
  await picture(page, "5-compare");
  const [report] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Save report.html" }).click(),
  ]);
  expect(readFileSync(await report.path(), "utf8")).toContain("The examiner set the questioned voice");
  expect(ratio).toBeGreaterThan(0);
  expect(JSON.parse(bench.run("compare", "_i_17__i_-1/CASE.toml", "--json")).comparisons[0].log10_lr).toBe(ratio);
});

test("a bad file and a refusal say why", async ({ page, bench }) => {
  await openExample(page, bench);
  await picture(page, "example");
  await mark(page, "brief", 1, 1);
  await step(page, "Compare");
  await press(page, "Run the comparison");
  await expect(page.getByText(/Refused: the questioned recording has \S+ s of speech/)).toBeVisible();
  await step(page, "Recordings");
  await drop(page, "Known", "notes.wav", Buffer.from("no audio"));
  await expect(page.getByText(/notes.wav" is not audio/)).toBeVisible();
  expect(labels(bench, "example-1")).toEqual(["brief"]);
});

test("a run outlives a reload, and can be cancelled", async ({ page, bench }) => {
  // A large population in a voice changer is far more work than a reload.
  const folder = join(bench.folder, "many");
  mkdirSync(folder);
  for (let speaker = 0; speaker < 200; speaker++)
    writeFileSync(join(folder, `${speaker}.wav`), wav(speak(speaker, 0, 20)));
  await openExample(page, bench);
  await mark(page, "caller", 0, 9);
  await step(page, "Disguise");
  await page.getByLabel("The questioned voice").selectOption("changer-down");
  await step(page, "Population");
  for (const name of ["Choose a folder or manifest…", "many/", "Use this folder"]) await press(page, name);
  await expect(page.getByText("200 speakers")).toBeVisible();
  await step(page, "Compare");
  await press(page, "Run the comparison");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await page.reload();
  await press(page, "Cancel");
  await expect(page.getByText("The run was cancelled.")).toBeVisible();
  expect(labels(bench, "example-1")).toEqual(["caller"]);
});

test("two tabs keep each other's regions", async ({ page, bench, context }) => {
  await openExample(page, bench);
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(other.getByText("Net speech")).toBeVisible();
  await mark(page, "first", 0, 2);
  await saved(page);
  await mark(other, "second", 5, 2);
  await expect(other.getByText("Both sets of changes are kept")).toBeVisible();
  await saved(other);
  expect(labels(bench, "example-1")).toEqual(["first", "second"]);
});

test("regions marked while the server is dead reach the next one", async ({ page, bench }) => {
  await openExample(page, bench);
  await mark(page, "before", 0, 2);
  await saved(page);
  await bench.kill();
  await mark(page, "after", 5, 2);
  await expect(page.getByRole("alert")).toContainText("Your changes are kept in this browser");
  const { port, hash } = new URL(page.url());
  await bench.start(port);
  await page.goto(bench.address + hash);
  await expect(page.getByText("were recovered")).toBeVisible();
  await saved(page);
  expect(labels(bench, "example-1")).toEqual(["before", "after"]);
  expect(readFileSync(join(bench.folder, "example-1/CASE.toml"), "utf8")).toContain("# An example case.");
});
