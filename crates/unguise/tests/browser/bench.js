// A running workbench on a scratch folder. Set SCREENSHOTS to a folder to keep a picture of each step.

import { test as base } from "@playwright/test";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const BINARY = resolve(process.env.UNGUISE ?? "target/debug/unguise");

class Bench {
  folder = realpathSync(mkdtempSync(join(tmpdir(), "cases-")));
  options = { cwd: this.folder, env: { ...process.env, UNGUISE_HOME: join(this.folder, ".home") } };

  async start(port = "0") {
    this.server = spawn(BINARY, ["serve", "--port", port], this.options);
    this.address = /http\S+/.exec(await once(this.server.stdout, "data"))[0];
  }

  async kill() {
    this.server.kill("SIGKILL");
    await once(this.server, "exit");
  }

  run(...words) {
    return execFileSync(BINARY, words, { ...this.options, encoding: "utf8", stdio: "pipe" });
  }
}

export const test = base.extend({
  bench: async ({ page }, use) => {
    const [bench, errors] = [new Bench(), []];
    page.on("pageerror", (error) => errors.push(error));
    await bench.start();
    await use(bench);
    await bench.kill();
    rmSync(bench.folder, { recursive: true });
    base.expect(errors).toEqual([]);
  },
});

export async function picture(page, name) {
  if (!process.env.SCREENSHOTS) return;
  await page.waitForTimeout(800);
  await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}
