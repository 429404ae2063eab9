import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

import { buttonOf, picture, press, step, test } from "./bench.js";
import { speak, wav } from "./sounds.js";

const NORMAL = 'disguise = "none"\nsuspect_disguise = "none"';
const TOWN = 'path = "town/people.csv"';
const SECOND_CALL = '[[questioned]]\npath = "second.wav"';

test("an audit, groups and a validation document are made, and go out of date", async ({ page, bench }) => {
  bench.populate();
  bench.write("town/people.csv", `${bench.read("town/people.csv")}\nbroken.wav,3,0,m,19`);
  bench.write("town/broken.wav", "no sound");
  bench.write("second.wav", wav(speak(100, 3, 20)));
  bench.write("plan.toml", 'reference = "V-<b>7"\n[criteria]\ncllr = 0.9');
  await bench.open(7, { top: NORMAL, call: SECOND_CALL, population: TOWN });
  await press(page, "Audit the population");
  await expect(page.getByRole("row", { name: /broken\.wav/ })).toBeVisible();

  bench.populate();
  await press(page, "Propose groups");
  await expect(page.frameLocator('[title="The groups"]').getByText("second.wav").first()).toBeAttached();
  await expect(page.getByRole("region", { name: "Audit" }).getByText("Changed since: the population")).toBeVisible();

  // By keyboard, since a click just after a scroll may still go to the frame above.
  await buttonOf(page, "Choose a plan…").press("Enter");
  await press(page, "plan.toml");
  await expect(page.getByText("By the plan plan.toml")).toBeVisible();
  await buttonOf(page, "Write the document").press("Enter");
  await expect(page.frameLocator('[title="The validation document"]').getByText("V-<b>7").first()).toBeAttached();
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ iframes: false }).analyze();
  expect(violations.map(({ id }) => id)).toEqual([]);
  await picture(page, "7-laboratory");
});

test("a file that is not CAM++ is not installed, and nothing can be adapted", async ({ page, bench }) => {
  await bench.open(7);
  await press(page, "Install it from a file…");
  await press(page, "call.wav");
  await expect(page.getByText("is not the published CAM++ checkpoint")).toBeVisible();
  await expect(buttonOf(page, "Adapt on your own…")).toHaveAttribute("aria-disabled");
});

test("a series gets one ratio in the court's language, and a possible clone is refused", async ({ page, bench }) => {
  bench.populate();
  bench.write("second.wav", wav(speak(100, 3, 20)));
  await bench.open(6, { top: NORMAL, call: SECOND_CALL, population: TOWN });
  await page.getByLabel("a series by one person").check();
  await page.getByLabel("Language of the report").selectOption("de");
  await press(page, "Run the comparison");
  await expect(page.locator("[data-log10-lr]")).toHaveCount(1);
  await expect(page.getByText("call.wav + second.wav against").first()).toBeVisible();
  await expect(page.frameLocator("iframe").locator("html")).toHaveAttribute("lang", "de");

  expect(await bench.saved()).toMatchObject({ series: true, report_language: "de" });

  await page.getByLabel("a series by one person").uncheck();
  await page.getByLabel("may have imitated").check();
  await press(page, "Run the comparison");
  await expect(page.getByText(/^Refused: /)).toHaveCount(2);

  await step(page, "Listen and mark");
  const asked = page.waitForResponse(
    (reply) => reply.url().endsWith("/tile") && reply.request().postDataJSON().formants,
  );
  await page.getByLabel("Formants").check();
  const numbers = new Float32Array(new Uint8Array(await (await asked).body()).buffer, 0, 7 * 256);
  expect(numbers.filter((hz, place) => place % 7 === 3 && hz > 200 && hz < 1000).length).toBeGreaterThan(80);
  await picture(page, "2-formants");
});
