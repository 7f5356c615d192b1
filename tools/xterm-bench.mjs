// @ts-check
// Measures xterm.js on the terminal output given on standard input, and prints one number.
//
//   node --expose-gc xterm-bench.mjs rate      MB per CPU second
//   node --expose-gc xterm-bench.mjs memory    MB that one terminal then holds
import { buffer } from "node:stream/consumers";
import xterm from "@xterm/headless";

// These match internal/bench/emulator.go.
const RUNS = 5;
const WRITE_BYTES = 64 * 1024;
const MEMORY_TERMINALS = 10;

/**
 * @param {Uint8Array} output
 * @returns {Promise<import("@xterm/headless").Terminal>}
 */
async function emulate(output) {
  const terminal = new xterm.Terminal({ cols: 120, rows: 40, scrollback: 5000 });
  for (let start = 0; start < output.length; start += WRITE_BYTES) {
    terminal.write(output.subarray(start, start + WRITE_BYTES));
  }
  await new Promise((done) => terminal.write("", () => done(undefined)));
  return terminal;
}

/**
 * @param {Uint8Array} output
 * @returns {Promise<number>}
 */
async function rate(output) {
  /** @type {number[]} */
  const rates = [];
  // The first run only warms up the compiler.
  for (let run = 0; run <= RUNS; run++) {
    const start = process.cpuUsage();
    const terminal = await emulate(output);
    const used = process.cpuUsage(start);
    rates.push(output.length / (used.user + used.system));
    terminal.dispose();
  }
  return rates.slice(1).sort((a, b) => a - b)[RUNS >> 1];
}

/** @returns {number} */
function liveMegabytes() {
  // Array buffers are freed a collection later than their owners.
  globalThis.gc?.();
  globalThis.gc?.();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1e6;
}

/**
 * @param {Uint8Array} output
 * @returns {Promise<number>}
 */
async function memory(output) {
  // The first terminal pays for the compiled code.
  const terminals = [await emulate(output)];
  const before = liveMegabytes();
  while (terminals.length <= MEMORY_TERMINALS) {
    terminals.push(await emulate(output));
  }
  const grown = liveMegabytes() - before;
  terminals.forEach((terminal) => terminal.dispose());
  return grown / MEMORY_TERMINALS;
}

const measure = process.argv[2] === "memory" ? memory : rate;
console.log(await measure(await buffer(process.stdin)));
