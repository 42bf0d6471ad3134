// Serves the page that was built last, and drives it in headless Chromium.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 780 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true };

export async function launch() {
  const program = fileURLToPath(new URL("../target/debug/serve", import.meta.url));
  const server = spawn(program, ["--no-build", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  const [url] = String(await once(server.stdout, "data")).match(/http:\S+/);
  const executablePath = process.env.CHROMIUM ?? String(execFileSync("sh", ["-c", "command -v chromium"])).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const close = () => browser.close().finally(() => server.kill());
  return { url, browser, close };
}

export class Player {
  constructor(page) {
    this.page = page;
  }

  async visit(url) {
    await this.page.goto(url);
    await this.started();
  }

  async started() {
    await this.page.waitForSelector("main", { state: "hidden" });
    await this.settle();
  }

  /** Calls one of the playground's methods. */
  ask(method, ...args) {
    return this.page.evaluate(
      ([method, args]) => {
        const answer = playground[method](...args);
        return ArrayBuffer.isView(answer) ? [...answer] : answer;
      },
      [method, args],
    );
  }

  /** Waits for commands to reach the world, and for windows to find their places. */
  async settle(frames = 4) {
    await this.page.evaluate(async (frames) => {
      for (let frame = 0; frame < frames; frame++) await new Promise(requestAnimationFrame);
    }, frames);
  }

  async until(condition) {
    for (const deadline = Date.now() + 60_000; !(await condition()); await this.settle(1)) {
      if (Date.now() > deadline) throw new Error(`gave up waiting for ${condition}: ${await this.ask("message")}`);
    }
  }

  async place(name) {
    await this.until(() => this.ask("find", name));
    await this.settle();
    const [left, top, right, bottom] = await this.ask("find", name);
    return { x: (left + right) / 2, y: (top + bottom) / 2, left };
  }

  async pixel(point) {
    const [x, y] = await this.ask("pixel", ...point);
    return { x, y };
  }

  async drag(from, to = from) {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 3 });
    await this.settle(2);
    await this.page.mouse.up();
    await this.settle();
  }

  async click(name) {
    await this.drag(await this.place(name));
  }

  async keys(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
  }

  /** Puts fingers down at the first places, moves them through the rest, and lifts them after `meanwhile`. */
  async touch(path, meanwhile = () => {}) {
    const session = await this.page.context().newCDPSession(this.page);
    for (const [step, places] of path.entries()) {
      const touchPoints = places.map(({ x, y }, id) => ({ x, y, id }));
      await session.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
    }
    await meanwhile();
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await this.settle();
  }

  async tap(name) {
    await this.touch([[await this.place(name)]]);
  }

  /** The loose bodies, oldest first. */
  async bodies() {
    const rows = (await this.ask("table")).split("\n").map((row) => row.split(","));
    return rows.filter((row) => row[1] === "dynamic").map((row) => ({ x: +row[2], y: +row[3], mass: +row[9] }));
  }

  async screenshot(name) {
    if (!process.env.SCREENSHOTS) return;
    mkdirSync(process.env.SCREENSHOTS, { recursive: true });
    await this.page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
  }
}
