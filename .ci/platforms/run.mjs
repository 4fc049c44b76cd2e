// Prints the results of the WebAssembly build. It is given no imports, so no clock and no entropy.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const start = instance.exports.results_text();
const memory = new Uint8Array(instance.exports.memory.buffer);
process.stdout.write(memory.subarray(start, memory.indexOf(0, start)));
