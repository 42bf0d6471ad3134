// Times scenes in the browser, beside one native thread. VIEWER names the desktop's program.
// Usage: npm run bench [-- SCENE:BODIES...]

import { spawnSync } from "node:child_process";
import { DESKTOP, launch, Player } from "./driver.js";

const [WARM_UP, STEPS] = [300, 600];

function nativeStep(scene, bodies) {
  const milliseconds = (steps) => {
    const start = performance.now();
    const options = ["--headless", "--threads", 1, "--scene", scene, "--bodies", bodies, "--steps", steps];
    if (spawnSync(process.env.VIEWER, options).status !== 0) throw new Error("VIEWER does not run");
    return performance.now() - start;
  };
  return (milliseconds(WARM_UP + STEPS) - milliseconds(WARM_UP)) / STEPS;
}

/** Runs in the page. */
async function measure([warmUp, steps]) {
  const frame = () => new Promise(requestAnimationFrame);
  while (playground.time() < warmUp / 60) await frame();
  let [frames, step] = [0, 0];
  const start = performance.now();
  for (; playground.time() < (warmUp + steps) / 60; frames++) {
    await frame();
    step += playground.stepTime();
  }
  const seconds = (performance.now() - start) / 1000;
  return { rate: frames / seconds, pace: steps / 60 / seconds, step: step / frames };
}

const site = await launch();
const runs = process.argv.length > 2 ? process.argv.slice(2) : ["mixer:15000"];
try {
  for (const [scene, bodies] of runs.map((run) => run.split(":"))) {
    const player = new Player(await site.browser.newPage(DESKTOP));
    await player.visit(`${site.url}#scene=${scene}&bodies=${bodies}`);
    const { rate, pace, step } = await player.page.evaluate(measure, [WARM_UP, STEPS]);
    await player.page.close();
    const native = nativeStep(scene, bodies);
    console.log(
      `${scene}, ${bodies} bodies: ${rate.toFixed(1)} frames/s at ${(100 * pace).toFixed(0)}% of real time; ` +
        `a step takes ${step.toFixed(2)} ms, ${(step / native).toFixed(2)}× one native thread (${native.toFixed(2)} ms)`,
    );
  }
} finally {
  await site.close();
}
