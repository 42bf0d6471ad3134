// What the playground asks of the page. Its words are only ever set as text.

/**
 * The page's one element that a selector matches.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(selector, kind) {
  const found = document.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** Aborted once the playground has stopped, which removes every listener. */
export const life = new AbortController();

/** Tells the user something, once the playground is there to show it. */
export const messages = { say: (/** @type {string} */ _text, /** @type {boolean} */ _isError) => {} };

/**
 * Covers the page with the first reason for which it cannot go on.
 * @param {string} text
 */
export function giveUp(text) {
  if (life.signal.aborted) return;
  life.abort();
  element("p", HTMLElement).textContent = text;
  element("progress", HTMLElement).hidden = true;
  element("main", HTMLElement).hidden = false;
}

/**
 * The engine has panicked, or run out of memory.
 * @param {string} reason
 */
export function stop(reason) {
  giveUp(`The engine has stopped: ${reason}\n\nReload the page, and it offers any unsaved work.`);
}

/**
 * Saves a file where the browser keeps downloads.
 * @param {string} name
 * @param {Uint8Array} bytes A view of the module's memory, which may not last.
 */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Opens the browser's picker of files. */
export function pickFile() {
  element("#file", HTMLInputElement).click();
}

/**
 * Puts a link in the address bar and on the clipboard.
 * @param {string} fragment
 */
export async function shareLink(fragment) {
  history.replaceState(null, "", `#${fragment}`);
  // The playground is still in the call that led here.
  await Promise.resolve();
  try {
    await navigator.clipboard.writeText(location.href);
    messages.say("The link is copied, and is in the address bar", false);
  } catch {
    messages.say("The link is in the address bar: copy it from there", false);
  }
}
