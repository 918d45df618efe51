import { appendFileSync, existsSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { Terminal } from '@xterm/headless';
import { expect, test } from 'vitest';
import { makeWorld } from '../../../../e2e/support/make-world';
import { type Bookmark, KEPT_LINES } from '../../../core/api/replay';
import { guardTerminal } from '../../../core/formats/terminal-guards';
import { castPath } from '../recorder';
import { frameAt } from './frames';
import { indexOf } from './indexes';
import { seal } from './stored-index';

const SIZE = { cols: 60, rows: 12 };
const HEADER = `${JSON.stringify({ version: 3, term: SIZE })}\n`;

function dice(seed) {
  let state = seed;
  return (sides) => {
    state = (state * 48271) % 2147483647;
    return state % sides;
  };
}

/** Events a second apart, cut anywhere: also inside an escape sequence or a character. */
function recording(roll, count, paints, resizeEvery = 60) {
  const pick = (...options) => options[roll(options.length)];
  const colour = () =>
    `\x1b[${pick('0', '1', '3', '4', '7', '22', '39', '49', 31 + roll(6), 41 + roll(6), `38;5;${roll(256)}`, `48;2;${roll(4)};9;200`)}m`;
  const words = () => pick('word ', '日本語', '😀', 'e\u0301', '\t', `line ${roll(1e6)}\r\n`, 'long '.repeat(roll(30)));
  const flood = () => `\r\n${`${colour()}flood ${roll(1e6)} ${'.'.repeat(40)}\r\n`.repeat(roll(1500))}`;
  const paint = () =>
    `\x1b${pick(
      `[${1 + roll(14)};${1 + roll(70)}H`,
      `[${1 + roll(5)}${pick(...'ABCDLMPX@ST')}`,
      `[${roll(3)}${pick('J', 'K')}`,
      `[?${pick(1049, 25)}${pick('h', 'l')}`,
      pick(`[${1 + roll(3)};${5 + roll(5)}r`, '[r'),
      pick('7', '8', 'M'),
    )}`;
  const events = [];
  let text = '';
  while (events.length < count) {
    for (let n = 0; n < 60; n++) text += paints && roll(4) === 0 ? paint() : pick(colour, words, words)();
    if (roll(paints ? 40 : 4) === 0) text += flood();
    const cut = text.length - roll(12);
    events.push([1, 'o', text.slice(0, cut)]);
    text = text.slice(cut);
    if (paints && roll(resizeEvery) === 0) events.push([1, 'r', `${40 + roll(40)}x${10 + roll(8)}`]);
  }
  return events;
}

const linesOf = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join('');

function newTerminal() {
  const terminal = new Terminal({ ...SIZE, scrollback: KEPT_LINES, allowProposedApi: true, logLevel: 'off' });
  guardTerminal(terminal);
  return terminal;
}

function draw(terminal, stroke) {
  if (typeof stroke === 'string') terminal._core.writeSync(stroke);
  else terminal.resize(stroke.cols, stroke.rows);
}

/** Every cell with its colours and style, and the cursor. */
function screenOf({ buffer: { active }, cols, rows, _core }) {
  const lines = Array.from({ length: rows }, (_, y) =>
    Array.from({ length: cols }, (_, x) => {
      const cell = active.getLine(active.baseY + y).getCell(x);
      const ink = cell.getChars().trim() && [
        cell.getFgColor(),
        ...[cell.isBold(), cell.isItalic(), cell.isUnderline(), cell.isInverse()].map(Boolean),
      ];
      return `${cell.getChars() || ' '}${ink}/${cell.getBgColor()}`;
    }).join('|'),
  );
  return { type: active.type, cursor: [active.cursorX, active.cursorY, _core.coreService.isCursorHidden], lines };
}

/** Seeks to random moments, each followed by a few steps forward, and compares with playing every event in turn. */
async function expectSeeksToEqualPlaying(folder, events, roll) {
  const moments = Array.from({ length: 12 }, () => roll(events.length)).flatMap((at) => [at, at + 1, at + roll(40)]);
  // A keyframe's faults are plainest right behind it. Backwards, each is a fresh start.
  const keyframes = (await indexOf(folder)).times.map((ms) => ms / 1000).slice(-30);
  moments.push(...keyframes.reverse(), events.length + 1, 0);
  const played = newTerminal();
  const screens = [screenOf(played)];
  for (const [position, [, code, data]] of events.entries()) {
    const [cols, rows] = data.split('x').map(Number);
    draw(played, code === 'o' ? data : { cols, rows });
    if (moments.includes(position + 1) || position === events.length - 1) screens[position + 1] = screenOf(played);
  }
  let terminal: Terminal;
  let bookmark: Bookmark;
  let furthest = 0;
  for (const moment of moments) {
    const frame = await frameAt(folder, moment * 1000, bookmark, roll(2) ? 0 : undefined);
    if (frame.isFresh) terminal = newTerminal();
    for (const stroke of frame.strokes) draw(terminal, stroke);
    ({ bookmark } = frame);
    furthest = Math.max(furthest, bookmark.stretch);
    expect(screenOf(terminal), `at ${moment} s`).toEqual(screens[Math.min(moment, events.length)]);
  }
  expect(furthest, 'keyframes were used').toBeGreaterThan(1);
}

function store(events) {
  const folder = makeWorld({}, { git: false }).notes;
  writeFileSync(castPath(folder), HEADER + linesOf(events));
  return folder;
}

test.each([
  [1, 60],
  [2, 60],
  [20, 6],
  [2, 2],
  [3, 2],
  [113, 2],
])(
  'a seek shows what playing shows, with colours, cursor movement, the alternate screen and resizes (seed %i, one in %i events)',
  async (seed, resizeEvery) => {
    const roll = dice(seed * 7919);
    const events = recording(roll, 900, true, resizeEvery);
    const folder = store(events);
    await seal(folder);
    expect(existsSync(join(folder, 'terminal.index.json'))).toBe(true);
    await expectSeeksToEqualPlaying(folder, events, roll);
  },
);

test('a flood is sought in as a gzip file that any tool reads, and also without its index', async () => {
  const roll = dice(11);
  const events = recording(roll, 700, false);
  const folder = store(events);
  await seal(folder);
  const packed = readFileSync(`${castPath(folder)}.gz`);
  expect(gunzipSync(packed).toString() === HEADER + linesOf(events)).toBe(true);
  await expectSeeksToEqualPlaying(folder, events, roll);

  const foreign = store([]);
  rmSync(castPath(foreign));
  writeFileSync(`${castPath(foreign)}.gz`, gzipSync(HEADER + linesOf(events.slice(0, 150))).subarray(0, -4));
  await expectSeeksToEqualPlaying(foreign, events.slice(0, 150), roll);
}, 60_000);

test('a recording is followed as it grows, and plays up to a tear', async () => {
  const roll = dice(5);
  const events = recording(roll, 900, true);
  const folder = store(events.slice(0, 500));
  await expectSeeksToEqualPlaying(folder, events.slice(0, 500), roll);
  appendFileSync(castPath(folder), linesOf(events.slice(500)));
  truncateSync(castPath(folder), Buffer.byteLength(HEADER + linesOf(events)) - 5);
  await expectSeeksToEqualPlaying(folder, events.slice(0, -1), roll);
});

test('a frame that was asked for fewer lines tells whether it left any out', async () => {
  const lines = Array.from({ length: 200 }, (_, n) => `line ${n}\r\n`);
  const folder = store(lines.map((line) => [1, 'o', line]));
  const short = await frameAt(folder, 200_000, undefined, 20);
  expect(short).toMatchObject({ isShort: true, strokes: [SIZE, expect.stringContaining(lines.slice(-32).join(''))] });
  expect(short.strokes[1]).not.toContain('line 100');
  expect(await frameAt(folder, 200_000)).toMatchObject({ isShort: false, strokes: [SIZE, lines.join('')] });
  expect(await frameAt(folder, 30_000, undefined, 20)).toMatchObject({ isShort: false });
});

test('a count beyond any screen does not hold up the index', async () => {
  const folder = store([[1, 'o', '\x1b[999999999Sstill here']]);
  expect((await frameAt(folder, 1000)).strokes.at(-1)).toContain('still here');
});

test('erasing up to the last cell of the screen clears it, and breaks nothing', async () => {
  const folder = store([[1, 'o', '\r\ngone\x1b[99;99H\x1b[1J\x1b[?1J\x1b[Hstill here']]);
  const terminal = newTerminal();
  for (const stroke of (await frameAt(folder, 1000)).strokes) draw(terminal, stroke);
  expect([0, 1].map((y) => terminal.buffer.active.getLine(y).translateToString(true))).toEqual(['still here', '']);
});
