import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";

import { buttonOf, choose, heard, picture, settled, test } from "./bench.js";
import { speak, wav } from "./sounds.js";

/** Moves the focus to a control with the Tab key alone, and presses keys there. */
async function use(page, control, ...keys) {
  const element = await control.elementHandle();
  // Which way it lies, or nothing once it has the focus.
  const way = () =>
    element.evaluate((own) => {
      const before = own.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING;
      return own === document.activeElement ? null : before ? "Shift+Tab" : "Tab";
    });
  for (let tabs = 0, key; (key = await way()); tabs++) {
    expect(tabs, "the keyboard reaches it").toBeLessThan(80);
    await page.keyboard.press(key);
  }
  for (const key of keys) await page.keyboard.press(key);
}

async function write(page, control, text) {
  await use(page, control, "ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

async function checked(page, name) {
  await settled(page);
  // The report's frame runs no script, so axe cannot enter it.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ iframes: false }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  await picture(page, name);
}

test("a whole case by keyboard alone gives the command line's ratio, and axe finds nothing", async ({
  page,
  bench,
}) => {
  const enter = (name) => use(page, buttonOf(page, name), "Enter");
  const add = async (side, name, buffer) => {
    const files = buttonOf(page.getByRole("region", { name: side }), "Choose files…");
    await choose(page, () => use(page, files, "Enter"), { name, buffer, mimeType: "audio/wav" });
  };
  bench.populate();
  await page.goto(bench.address);
  await write(page, page.getByLabel("Case reference"), "<i>17</i>");
  await checked(page, "0-start");
  await page.keyboard.press("Enter");
  await write(page, page.getByLabel("Examiner"), "The examiner");
  await add("Questioned", "call.wav", wav(speak(101, 1, 18), speak(100, 1, 18)));
  await add("Known", "interview.wav", wav([...speak(100, 2, 12), ...speak(105, 1, 7), ...speak(100, 3, 10)]));
  await expect(page.getByText("Its 2 channels differ")).toBeVisible();
  await expect(page.locator("#case-name")).toHaveText("<i>17</i>");
  await checked(page, "1-recordings");

  await page.keyboard.press("Alt+2");
  await use(page, page.getByLabel("Channel"), "End");
  await expect(page.getByText("Net speech")).toBeVisible();
  await enter("Known: interview.wav");
  await expect(buttonOf(page, "Known: interview.wav")).toHaveAttribute("aria-pressed", "true");
  await enter("Propose turns");
  await enter("Accept these turns");
  await use(page, page.getByLabel("Speaker to compare"), "ArrowDown");
  await write(page, page.getByLabel("Turn 1, start"), "0.25");
  await page.keyboard.press("Tab");
  await expect(page.getByText(/s of 2[012]\.\d s/)).toBeVisible();
  await use(page, page.getByText("Keys, while"), "Enter");
  await expect(page.getByText("Split the turn at the cursor")).toBeVisible();
  await checked(page, "2-listen");

  await page.keyboard.press("Alt+3");
  await expect(page.getByText(/^Gain/)).toHaveCount(2);
  expect(await heard(page, () => enter("Switch (X)"))).toMatchObject({ path: "exhibits/call.wav", channel: 2 });
  await checked(page, "3-side-by-side");

  await page.keyboard.press("Alt+5");
  await enter("Choose a folder or manifest…");
  await enter("town/");
  await checked(page, "5-browse");
  await enter("people.csv");
  await expect(page.getByText("22 speakers")).toBeVisible();
  await use(page, page.getByLabel("Column"), "a");
  await use(page, page.getByLabel("Test"), "ArrowDown", "ArrowDown");
  await write(page, page.getByLabel("Value"), "18");
  await page.keyboard.press("Enter");
  await expect(page.getByText("20 speakers")).toBeVisible();

  await page.keyboard.press("Alt+4");
  await expect(page.getByText("Voiced")).toBeVisible();
  await use(page, page.getByLabel("The suspect's voice"), "ArrowDown");
  await enter("Questioned: call.wav");
  await use(page, page.getByLabel("The questioned voice"), "ArrowDown");
  await expect(page.getByText("Voiced")).toBeVisible();
  await checked(page, "4-disguise");

  await page.keyboard.press("Alt+5");
  await enter("Check the fit");
  await expect(page.getByText("Atypicality")).toBeVisible();
  await checked(page, "5-population");

  await page.keyboard.press("Alt+6");
  await write(page, page.getByLabel("Same speaker"), "The caller is the man interviewed.");
  await enter("Run the comparison");
  const ratio = Number(await page.locator("[data-log10-lr]").getAttribute("data-log10-lr"));
  await expect(page.frameLocator("iframe").getByText("The caller is the man interviewed.").first()).toBeVisible();
  await checked(page, "6-compare");
  const follow = (name) => use(page, page.getByRole("link", { name }), "Enter");
  const [report] = await Promise.all([page.waitForEvent("download"), follow("Save report.html")]);
  expect(readFileSync(await report.path(), "utf8")).toContain("The examiner set the questioned voice");
  const [printable] = await Promise.all([page.waitForEvent("popup"), follow("Open to print")]);
  await expect(printable.getByRole("heading", { name: "Forensic voice comparison" })).toBeVisible();
  expect(ratio).toBeGreaterThan(0);
  expect(JSON.parse(bench.run("compare", "_i_17__i_-1/CASE.toml", "--json")).comparisons[0].log10_lr).toBe(ratio);
});
