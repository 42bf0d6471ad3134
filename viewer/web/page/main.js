// Loads the playground, and runs it.

import start, { Playground } from "./built/shingle.js";
import { openDrafts } from "./drafts.js";
import { element, giveUp, life, messages, stop } from "./host.js";
import { listenToFiles, listenToKeys, listenToPointers, on } from "./input.js";

/** The most dots along a side of the canvas that every browser allows. */
const MOST_DOTS = 8192;

/** Downloads the module, and shows how much has come. */
async function download() {
  const response = await fetch(new URL("built/shingle_bg.wasm", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`The server answered ${response.status} for its program.`);
  // The length of a compressed download says nothing of the bytes that come out of it.
  const length = response.headers.has("Content-Encoding") ? 0 : Number(response.headers.get("Content-Length"));
  let count = 0;
  const counter = new TransformStream({
    transform(chunk, next) {
      count += chunk.length;
      element("p", HTMLElement).textContent = `Loading the playground: ${(count / 1e6).toFixed(1)} MB`;
      if (length) element("progress", HTMLProgressElement).value = count / length;
      next.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).arrayBuffer();
}

/** @param {WebAssembly.Memory} memory */
function run(memory) {
  const canvas = element("canvas", HTMLCanvasElement);
  const context = canvas.getContext("2d", { alpha: false });
  if (!context) throw new Error("This browser gives the page no canvas.");
  const playground = new Playground(location.hash, innerWidth, innerHeight, matchMedia("(pointer: coarse)").matches);
  Object.assign(window, { playground });
  messages.say = (text, isError) => playground.say(text, isError);
  const keepFocus = listenToKeys(playground);
  listenToPointers(playground, canvas);
  listenToFiles(playground);
  on(window, "hashchange", () => playground.follow(location.hash));
  on(window, "pagehide", () => playground.hide());
  document.addEventListener("visibilitychange", () => document.hidden && playground.hide(), { signal: life.signal });
  on(window, "error", (event) => stop(event.message));
  on(window, "unhandledrejection", (event) => stop(String(event.reason)));

  let [size, last] = ["", 0];
  /** @param {number} now */
  const frame = (now) => {
    if (life.signal.aborted) return;
    // No event tells of a move to a screen of another density.
    const density = Math.min(devicePixelRatio, MOST_DOTS / Math.max(innerWidth, innerHeight));
    if (size !== `${innerWidth} ${innerHeight} ${density}`) {
      size = `${innerWidth} ${innerHeight} ${density}`;
      playground.resize(innerWidth, innerHeight, density);
    }
    if (playground.advance(last ? (now - last) / 1000 : 0)) {
      const [address = 0, width = 1, height = 1] = playground.picture();
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      Object.assign(canvas.style, { width: `${width / density}px`, height: `${height / density}px` });
      const dots = new Uint8ClampedArray(memory.buffer, address, 4 * width * height);
      context.putImageData(new ImageData(dots, width, height), 0, 0);
      element("main", HTMLElement).hidden = true;
    }
    keepFocus();
    last = now;
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

try {
  if (!globalThis.WebAssembly) throw new Error("WebAssembly is turned off in this browser.");
  const [program] = await Promise.all([download(), openDrafts()]);
  run((await start({ module_or_path: program })).memory);
} catch (error) {
  const isRefused = error instanceof Error && error.name === "CompileError";
  const advice =
    "\n\nIt needs WebAssembly with SIMD, as in Chrome 96, Firefox 114 or Safari 16.4, and a whole download.";
  giveUp(`The playground cannot start. ${error instanceof Error ? error.message : error}${isRefused ? advice : ""}`);
}
