// Passes the page's events on to the playground.

import { element, life } from "./host.js";

/** @typedef {import("./built/shingle.js").Playground} Playground */

/** The pixels, the lines and the pages that a notch of the wheel scrolls by. */
const NOTCH = [100, 3, 1];
/** The bit of each button among a `PointerEvent`'s buttons: left, middle and right. */
const BUTTON_BITS = [1, 4, 2];
/** The most that a page can hold of a file, beside the world that is made of it. */
const MOST_FILE_BYTES = 400e6;

/**
 * Listens for as long as the playground runs.
 * @template {keyof WindowEventMap} Name
 * @param {EventTarget} target
 * @param {Name} name
 * @param {(event: WindowEventMap[Name]) => void} listener
 */
export function on(target, name, listener) {
  target.addEventListener(name, /** @type {EventListener} */ (listener), { signal: life.signal, passive: false });
}

/**
 * The mouse, the wheel and fingers.
 * @param {Playground} playground
 * @param {HTMLCanvasElement} canvas
 */
export function listenToPointers(playground, canvas) {
  let buttons = 0;
  /** @param {PointerEvent} event */
  const pass = (event) => {
    if (event.pointerType === "touch") {
      const isLost = event.type === "pointercancel";
      if (isLost || event.type === "pointerup") playground.lift(event.pointerId, isLost);
      else if (event.buttons) playground.touch(event.pointerId, event.clientX, event.clientY);
      return;
    }
    if (event.type !== "pointercancel") playground.point(event.clientX, event.clientY);
    // A second button that goes down comes as a move.
    for (const [button, bit] of BUTTON_BITS.entries()) {
      if ((event.buttons ^ buttons) & bit) playground.button(button, (event.buttons & bit) !== 0);
    }
    buttons = event.buttons;
  };
  on(canvas, "pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
  for (const name of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
    on(canvas, name, pass);
  }
  on(canvas, "contextmenu", (event) => event.preventDefault());
  // This would take the focus from the field of text.
  on(canvas, "mousedown", (event) => {
    event.preventDefault();
    window.focus();
  });
  on(canvas, "wheel", (event) => {
    event.preventDefault();
    // A pinch on a trackpad comes as a slow wheel with Ctrl.
    playground.wheel((-event.deltaY / (NOTCH[event.deltaMode] ?? 1)) * (event.ctrlKey ? 5 : 1));
  });
}

/**
 * Keys, and the text that a phone's keyboard or the clipboard puts into a hidden field.
 * @param {Playground} playground
 * @returns {() => void} What keeps the focus on that field while the playground wants text.
 */
export function listenToKeys(playground) {
  const field = element("#text", HTMLInputElement);
  // A phone reports Backspace only as the loss of a letter, so there is always one to lose.
  let known = " ";
  on(window, "keydown", (event) => {
    // On Windows, AltGr comes as Ctrl with Alt.
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey;
    const isPaste = isShortcut && event.key === "v" && playground.isTyping;
    if (event.isComposing || isPaste || (event.altKey && event.key.startsWith("Arrow"))) return;
    if (playground.press(event.key, event.code, event.repeat, isShortcut)) event.preventDefault();
  });
  on(window, "keyup", (event) => playground.release(event.code));
  on(window, "blur", () => playground.release());
  on(field, "input", () => {
    const [before, after] = [[...known], [...field.value]];
    const changed = before.findIndex((letter, place) => letter !== after[place]);
    const kept = changed < 0 ? before.length : changed;
    for (const _ of before.slice(kept)) playground.press("Backspace", "Backspace", true, false);
    playground.write(after.slice(kept).join(""));
    field.value ||= " ";
    known = field.value;
  });
  const focus = () => {
    if (playground.isTyping === (document.activeElement === field)) return;
    known = field.value = " ";
    if (playground.isTyping) field.focus({ preventScroll: true });
    else field.blur();
  };
  // A phone brings its keyboard up only in answer to a tap.
  on(window, "pointerup", focus);
  return focus;
}

/**
 * Files that are picked or dropped.
 * @param {Playground} playground
 */
export function listenToFiles(playground) {
  const picker = element("#file", HTMLInputElement);
  /** @param {File | undefined} file */
  const open = async (file) => {
    if (!file) return;
    /** @param {unknown} reason */
    const refuse = (reason) => playground.say(`cannot read ${file.name}: ${reason}`, true);
    if (file.size > MOST_FILE_BYTES) return refuse(`a page can open ${MOST_FILE_BYTES / 1e6} MB at most`);
    const bytes = await file.arrayBuffer().catch(refuse);
    if (bytes) playground.open(file.name, new Uint8Array(bytes));
  };
  on(picker, "change", () => {
    open(picker.files?.[0]);
    // Or the same file could not be picked again.
    picker.value = "";
  });
  on(window, "dragover", (event) => event.preventDefault());
  on(window, "drop", (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  });
}
