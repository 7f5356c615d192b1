// @ts-check
// Measures node-pty with xterm.js, and prints the median MB per CPU second.
//
//   node pty-bench.mjs FILE RUNS      each run prints FILE on a raw 120x40 terminal
import { statSync } from "node:fs";
import xterm from "@xterm/headless";
import pty from "node-pty";

// This matches internal/bench/pty.go. A reset ends whatever state the load left.
const PLAYER = `stty raw -echo; cat "$0"; printf '\\033c\\033]2;played\\007'; exec sleep 600`;

/**
 * @param {string} file
 * @returns {Promise<number>}
 */
async function play(file) {
  const terminal = new xterm.Terminal({ cols: 120, rows: 40, scrollback: 5000 });
  // With no encoding, node-pty hands over bytes, which xterm.js takes fastest.
  const program = pty.spawn("/bin/sh", ["-c", PLAYER, file], { cols: 120, rows: 40, encoding: null });
  const start = process.cpuUsage();
  program.onData((output) => terminal.write(output));
  await new Promise((done) => terminal.onTitleChange((title) => title === "played" && done(undefined)));
  const used = process.cpuUsage(start);
  program.kill();
  terminal.dispose();
  return statSync(file).size / (used.user + used.system);
}

const [file, runs] = [process.argv[2], Number(process.argv[3])];
/** @type {number[]} */
const rates = [];
// The first run only warms up the compiler.
for (let run = 0; run <= runs; run++) {
  rates.push(await play(file));
}
console.log(rates.slice(1).sort((a, b) => a - b)[runs >> 1]);
