// @ts-check
// Plays terminal output through xterm.js, for server/host/vt's tests to compare with.
// Reads a JSON array of Script on standard input, and prints for each an array of Snapshot,
// one a step. server/host/vt/xterm_test.go describes lines in the same way.
import { json } from "node:stream/consumers";
import xterm from "@xterm/headless";

// The addon misreads its tables, and takes emoji for narrow, if they land in Node's shared pool.
Buffer.poolSize = 0;
const { default: graphemes } = await import("@xterm/addon-unicode-graphemes");

/** @typedef {{ output: string | null, columns: number, rows: number }} Step Base64, then the size to take. */
/** @typedef {{ columns: number, rows: number, steps: Step[] }} Script */
/** @typedef {{ cursor: string, title: string, modes: string, lines: string[] }} Snapshot */
/** @typedef {import("@xterm/headless").Terminal} Terminal */
/**
 * What xterm.js keeps of a cell beyond its public interface.
 * @typedef {import("@xterm/headless").IBufferCell & {
 *   fg: number, bg: number, hasExtendedAttrs(): number, getUnderlineStyle(): number,
 *   extended: { urlId: number, underlineColor: number },
 * }} Cell
 */
/**
 * @typedef {{ _core: {
 *   coreService: { isCursorHidden: boolean },
 *   _oscLinkService: { registerLink(link: { uri: string }): number },
 * } }} Internals
 */

/** @param {Terminal} terminal */
const core = (terminal) => /** @type {Internals} */ (/** @type {unknown} */ (terminal))._core;

/**
 * Converts a colour to the number of package screen's Color.
 * @param {number} packed
 */
function color(packed) {
  const indexed = (1 << 24) | (packed & 0xff);
  return [0, indexed, indexed, (2 << 24) | (packed & 0xffffff)][(packed >> 24) & 3];
}

/**
 * Records links by id, because xterm.js forgets one as soon as a line that it touched is deleted.
 * @param {Terminal} terminal
 */
function recordLinks(terminal) {
  /** @type {Map<number, string>} */
  const links = new Map();
  const service = core(terminal)._oscLinkService;
  const register = service.registerLink.bind(service);
  service.registerLink = (link) => {
    const id = register(link);
    links.set(id, link.uri);
    return id;
  };
  return links;
}

/**
 * @param {Map<number, string>} links
 * @param {Cell} cell
 */
function describeStyle(links, cell) {
  const extended = cell.hasExtendedAttrs() ? cell.extended : undefined;
  const link = links.get(extended?.urlId ?? 0) ?? "";
  const underline = link ? 0 : cell.getUnderlineStyle();
  const underlineColor = underline && extended ? color(extended.underlineColor) : 0;
  const attributes = [
    cell.isBold(), cell.isDim(), cell.isItalic(), cell.isBlink(),
    cell.isInverse(), cell.isInvisible(), cell.isStrikethrough(), cell.isOverline(),
  ].reduce((bits, on, i) => (on ? bits | (1 << i) : bits), 0);
  const numbers = [color(cell.fg), color(cell.bg), underlineColor, attributes, underline];
  return `{${numbers.map((number) => number.toString(16)).join(" ")} ${link}}`;
}

/**
 * @param {Terminal} terminal
 * @param {Map<number, string>} links
 * @param {number} y
 */
function describeLine(terminal, links, y) {
  const line = terminal.buffer.active.getLine(y);
  const cell = /** @type {Cell} */ (terminal.buffer.active.getNullCell());
  let description = line?.isWrapped ? "↪" : "";
  let style = "";
  for (let x = 0; x < terminal.cols && line?.getCell(x, cell); x += Math.max(cell.getWidth(), 1)) {
    const text = cell.getChars() || " ";
    const next = cell.getChars() === "" ? `{${color(cell.bg).toString(16)}}` : describeStyle(links, cell);
    description += (next === style ? "" : next) + (cell.getWidth() === 2 ? `[${text}]` : text);
    style = next;
  }
  return description;
}

/**
 * The last snapshot of a script includes the scrollback.
 * @param {Script} script
 * @returns {Promise<Snapshot[]>}
 */
async function play({ columns, rows, steps }) {
  const terminal = new xterm.Terminal({
    cols: columns, rows, scrollback: 5000, allowProposedApi: true, logLevel: "off",
    windowOptions: { pushTitle: true, popTitle: true },
  });
  terminal.loadAddon(new graphemes.UnicodeGraphemesAddon());
  const links = recordLinks(terminal);
  let title = "";
  terminal.onTitleChange((text) => (title = text));
  const snapshots = [];
  for (const step of steps) {
    await new Promise((done) => terminal.write(Buffer.from(step.output ?? "", "base64"), () => done(undefined)));
    terminal.resize(step.columns, step.rows);
    const { buffer: { active }, modes } = terminal;
    const first = step === steps.at(-1) ? 0 : active.baseY;
    const mouse = ["none", "x10", "vt200", "drag", "any"].indexOf(modes.mouseTrackingMode);
    snapshots.push({
      title,
      cursor: `${Math.min(active.cursorX, terminal.cols - 1)},${active.cursorY} ${core(terminal).coreService.isCursorHidden}`,
      modes: `${active.type === "alternate"} ${mouse} ${modes.bracketedPasteMode} ${modes.sendFocusMode}`,
      lines: Array.from({ length: active.baseY + terminal.rows - first }, (_, y) => describeLine(terminal, links, first + y)),
    });
  }
  terminal.dispose();
  return snapshots;
}

const scripts = /** @type {Script[]} */ (await json(process.stdin));
console.log(JSON.stringify(await Promise.all(scripts.map(play))));
