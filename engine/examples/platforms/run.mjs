// Runs this example's WebAssembly build. Only the example's own imports are given, so it fails if the engine needs any.
// Usage: node run.mjs platforms.wasm [LENGTH]
import { readFileSync } from "node:fs";

const [file, length = 1] = process.argv.slice(2);
const host = {
  length: () => Number(length),
  put: (character) => process.stdout.write(String.fromCodePoint(character)),
};
const { instance } = await WebAssembly.instantiate(readFileSync(file), { host });
process.exitCode = instance.exports.main(0, 0);
