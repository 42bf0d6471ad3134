// The page, played as a user plays it. VIEWER names the desktop's program, to compare with.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { brotliCompressSync, deflateSync } from "node:zlib";
import { DESKTOP, launch, PHONE, Player } from "./driver.js";

let site;
before(async () => {
  site = await launch();
});
after(() => site.close());

async function blank(t, device = DESKTOP) {
  const context = await site.browser.newContext(device);
  t.after(() => context.close());
  return new Player(await context.newPage());
}

async function visit(t, fragment, device) {
  const player = await blank(t, device);
  await player.visit(`${site.url}#${fragment}`);
  return player;
}

const linkTo = (text) => `world=${deflateSync(text).toString("base64url")}`;
const assertNear = (found, expected) => assert.ok(Math.abs(found - expected) < 0.1, `${found} is not ${expected}`);
const CORNERS = [-10, -6].map((x, corner) => [x, corner ? 3.6 : 0.8]);
const HUBS = [-9.7, -6.3].map((x) => [x, 0.9]);

async function buildCar(player) {
  await player.keys("x");
  await player.drag(await player.pixel(CORNERS[0]), await player.pixel(CORNERS[1]));
  await player.keys("y");
  for (const hub of HUBS) await player.drag(await player.pixel(hub));
}

async function drive(player) {
  await player.keys(" ");
  await player.page.keyboard.down("ArrowRight");
  await player.until(async () => (await player.bodies())[0].x > -4);
  await player.page.keyboard.up("ArrowRight");
  await player.keys(" ");
}

test("a car is built, driven, rewound, saved, and opened after a reload", async (t) => {
  const player = await visit(t, "scene=empty&paused");
  await buildCar(player);
  await drive(player);
  await player.screenshot("desktop-driven");
  const timeline = await player.place("Timeline");
  await player.drag(timeline, { x: timeline.left - 5, y: timeline.y });
  assertNear((await player.bodies())[0].x, -8);

  const downloading = player.page.waitForEvent("download");
  await player.keys("Control+s", "c", "a", "r");
  await player.screenshot("desktop-save");
  await player.keys("Enter");
  const download = await downloading;
  assert.equal(download.suggestedFilename(), "car.toml");
  const buffer = readFileSync(await download.path());

  await player.settle(30);
  await player.page.reload();
  await player.started();
  assert.deepEqual([await player.bodies(), await player.ask("find", "Restore (Enter)")], [[], undefined]);
  const picking = player.page.waitForEvent("filechooser");
  await player.click("Open");
  await (await picking).setFiles({ name: "car.toml", mimeType: "text/plain", buffer });
  await player.until(async () => (await player.bodies()).length === 3);
  await drive(player);
  await player.keys("r");
  assertNear((await player.bodies())[0].x, -8);
});

test("unsaved work outlives two reloads, and no other open page is offered it", async (t) => {
  const player = await visit(t, "scene=empty&paused");
  await buildCar(player);
  const hash = await player.ask("hash");
  await player.settle(30);
  const other = new Player(await player.page.context().newPage());
  await other.visit(`${site.url}#scene=empty`);
  assert.equal(await other.ask("find", "Restore (Enter)"), undefined);
  await other.page.close();
  for (const _ of [1, 2]) {
    await player.page.reload();
    await player.started();
    await player.place("Offer 0");
    assert.equal(await player.ask("find", "Offer 1"), undefined);
    await player.click("Restore (Enter)");
    assert.equal(await player.ask("hash"), hash);
    await player.settle(30);
  }
});

test("a dropped file opens, and a bad one is named", async (t) => {
  const player = await visit(t, "scene=empty&paused");
  const drop = async (name, text) => {
    await player.page.evaluate(
      ([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        window.dispatchEvent(new DragEvent("drop", { dataTransfer }));
      },
      [name, text],
    );
    await player.until(async () => (await player.ask("message")).includes(name));
  };
  await drop("good.toml", "\ufeffversion = 1\r\n\r\n[[body]]\r\nshape.ball = 1\r\n");
  await drop("bad.toml", "version = 1\n[[body]]\nshap = 1");
  assert.match(await player.ask("message"), /shap/);
  assert.equal((await player.bodies()).length, 1);
});

test("a link holds what was built", async (t) => {
  const player = await visit(t, "scene=empty&paused");
  await buildCar(player);
  await player.click("Link");
  assert.match(player.page.url(), /#world=/);
  const friend = await blank(t);
  await friend.visit(`${player.page.url()}&paused`);
  assert.deepEqual(await friend.bodies(), await player.bodies());
  await drive(friend);
});

test("a bad link gets a message, and its text stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const player = await visit(t, linkTo(`version = 1\nabout = "${markup}"`));
  assert.equal(await player.ask("message"), markup);
  for (const [fragment, words] of [
    [linkTo("version = 1\n# and some more").slice(0, -4), /damaged/],
    [linkTo(" ".repeat(20e6)), /over 1000000 bytes/],
    [`world=${"A".repeat(70_000)}`, /the most is 64000/],
    ["scene=mixer&bodies=1000000000", /from 1 to 200000/],
    [`scene=${markup}`, /no scene is called/],
  ]) {
    await player.visit(`${site.url}#${fragment}`);
    assert.match(await player.ask("message"), words);
  }
  assert.equal(await player.page.locator("img").count(), 0);
});

test("a scene gives the same hash as on the desktop", async (t) => {
  const player = await blank(t);
  for (const [scene, bodies] of [["mixer", 2000], ["ragdolls", 200], ["dam-break", 1000], ["car"], ["tank"]]) {
    const options = ["--headless", "--steps", "60", "--scene", scene, ...(bodies ? ["--bodies", bodies] : [])];
    const [, hash] = String(spawnSync(process.env.VIEWER, options).stderr).match(/state hash (\w+)/);
    await player.visit(`${site.url}#scene=${scene}&paused${bodies ? `&bodies=${bodies}` : ""}`);
    await player.page.keyboard.type(".".repeat(60));
    await player.settle();
    assert.equal(await player.ask("hash"), hash, scene);
  }
});

test("the lessons open with their plots, and a GIF is recorded", async (t) => {
  const player = await blank(t);
  for (const scene of ["tank", "pendulum"]) {
    await player.visit(`${site.url}#scene=${scene}`);
    await player.until(async () => (await player.ask("time")) > (process.env.SCREENSHOTS ? 8 : 0.5));
    await player.click("Plot");
    await player.screenshot(`desktop-${scene}`);
  }
  await player.click("Record");
  await player.keys("Enter");
  const downloading = player.page.waitForEvent("download");
  await player.click("Record");
  assert.equal(String(readFileSync(await (await downloading).path()).subarray(0, 6)), "GIF89a");
});

test("on a phone it is sharp, and fingers build, zoom, type and drive", async (t) => {
  const player = await visit(t, "scene=empty&paused", PHONE);
  assert.deepEqual(await player.page.locator("canvas").evaluate((it) => [it.width, it.height]), [1170, 2340]);
  const width = async () => (await player.pixel([1, 0])).x - (await player.pixel([0, 0])).x;
  const [before, { x, y }] = [await width(), await player.pixel([-8, 2])];
  await player.touch([30, 45, 60].map((half) => [-half, half].map((side) => ({ x: x + side, y }))));
  assertNear((await width()) / before, 2);
  assert.deepEqual(await player.bodies(), []);

  await player.tap("Sidebar");
  await player.screenshot("phone-tools");
  await player.tap("Value(Gravity)");
  await player.page.keyboard.insertText("9.81");
  await player.keys("Enter");
  await player.tap("Tool(Box)");
  await player.touch([[await player.pixel(CORNERS[0])], [await player.pixel(CORNERS[1])]]);
  await player.tap("Sidebar");
  await player.tap("Tool(Wheel)");
  for (const hub of HUBS) await player.touch([[await player.pixel(hub)]]);
  assert.equal((await player.bodies()).length, 3);

  await player.tap("Pause");
  const hasMoved = async () => (await player.bodies())[0].x > -6;
  await player.touch([[await player.place("Pad(Right)")]], () => player.until(hasMoved));
  await player.tap("Pause");
  await player.screenshot("phone-driven");
  const [chassis] = await player.bodies();
  await player.touch([[await player.pixel([chassis.x, chassis.y])]], () => player.place("Substance(1)"));
  await player.screenshot("phone-menu");
  await player.tap("Substance(1)");
  assertNear((await player.bodies())[0].mass / chassis.mass, 7.8 / 0.5);

  const help = await player.place("Help");
  const downloading = player.page.waitForEvent("download");
  await player.touch([350, 300, 200, 100].map((x) => [{ x, y: help.y }]));
  assert.ok((await player.place("Help")).x < help.x - 100);
  await player.keys("Control+s", "Enter");
  assert.match(String(readFileSync(await (await downloading).path())), /gravity = \[0(\.0)?, -9\.81\]/);
  await player.visit(`${site.url}#scene=pendulum`);
  await player.until(async () => (await player.ask("time")) > 1);
  await player.screenshot("phone-pendulum");
});

test("it shows progress, and says why it cannot start or has stopped", async (t) => {
  const { page } = await blank(t);
  const says = (words) => page.getByText(words).waitFor();
  const program = "**/*.wasm";
  await page.route(program, async (route) => {
    await page.locator("progress").waitFor();
    await route.fulfill({ status: 404 });
  });
  await page.goto(site.url);
  await says(/cannot start.*404/);
  await page.route(program, (route) => route.fulfill({ body: "not a program" }));
  await page.reload();
  await says(/WebAssembly with SIMD/);
  await page.unroute(program);
  await page.reload();
  await new Player(page).started();
  await new Player(page).screenshot("desktop-opening");
  await page.evaluate(() => {
    playground.advance = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await says(/engine has stopped.*unreachable/);
});

test("the download is under 3 MB with Brotli", () => {
  const program = readFileSync(new URL("../page/built/shingle_bg.wasm", import.meta.url));
  assert.ok(brotliCompressSync(program).length < 2.95e6);
});
