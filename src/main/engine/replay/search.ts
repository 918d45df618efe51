import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { stripVTControlCharacters } from 'node:util';
import { type Hit, MAX_HITS } from '../../../core/api/replay';
import type { Job, RunState } from '../../../core/run/state';
import { eventsOf } from '../cast';
import { jobFolder, promptPath } from '../context';
import { splitUnfinished } from './condense';

const HITS_PER_SOURCE = 10;
const SURROUNDINGS = 60;
/** An agent's own interface moves the cursor where other programs print a space. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches a terminal's escape sequences
const CURSOR_STEP = /\x1b\[\d*[CG]/g;

type Excerpt = Hit['excerpt'];

/** Looks through each job's prompt, recording and result, in the order of the jobs. */
export async function searchRun(
  runFolder: string,
  state: RunState,
  query: string,
  signal?: AbortSignal,
): Promise<Hit[]> {
  const pattern = new RegExp(query.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/\s+/g, '\\s+'), 'gi');
  const hits: Hit[] = [];
  for (const job of state.jobs) {
    if (hits.length >= MAX_HITS || signal?.aborted) break;
    const { id, startedAt, endedAt = startedAt, result, failure } = job;
    const folder = jobFolder(runFolder, id);
    const within = (source: Hit['source'], text: string, at: number): Hit[] =>
      excerptsIn(text, pattern, 0).map((excerpt) => ({ session: id, source, at, excerpt }));
    const prompt = existsSync(promptPath(folder)) ? await readFile(promptPath(folder), 'utf8') : '';
    hits.push(
      ...within('prompt', prompt, startedAt),
      ...(await searchRecording(folder, job, pattern, signal)),
      ...within('result', textsIn([{ ...result, status: '' }, failure?.message]).join('\n'), endedAt),
    );
  }
  return hits.slice(0, MAX_HITS);
}

async function searchRecording(folder: string, job: Job, pattern: RegExp, signal?: AbortSignal): Promise<Hit[]> {
  // By their words, because a screen that is drawn again says the same again.
  const hits = new Map<string, Hit>();
  let [at, seen, unfinished] = [job.startedAt, '', ''];
  for await (const [seconds, code, data] of eventsOf(folder)) {
    at += Math.round(seconds * 1000);
    if (code !== 'o') continue;
    const [whole, rest] = splitUnfinished(unfinished + data);
    const text = seen + stripVTControlCharacters(whole.replace(CURSOR_STEP, ' '));
    for (const excerpt of excerptsIn(text, pattern, seen.length)) {
      const key = excerpt.join('');
      if (!hits.has(key)) hits.set(key, { session: job.id, source: 'terminal', at, excerpt });
    }
    if (hits.size >= HITS_PER_SOURCE || signal?.aborted) break;
    [seen, unfinished] = [text.slice(-pattern.source.length - SURROUNDINGS), rest];
  }
  return [...hits.values()].slice(0, HITS_PER_SOURCE);
}

/** The first matches that end beyond `from`. */
function excerptsIn(text: string, pattern: RegExp, from: number): Excerpt[] {
  const excerpts: Excerpt[] = [];
  for (const { 0: match, index } of text.matchAll(pattern)) {
    const end = index + match.length;
    if (end <= from) continue;
    const before = text.slice(Math.max(0, index - SURROUNDINGS), index).replace(/^.*[\r\n]/s, '');
    const after = text.slice(end, end + SURROUNDINGS).replace(/[\r\n].*$/s, '');
    if (excerpts.push([before.trimStart(), match, after.trimEnd()]) >= HITS_PER_SOURCE) break;
  }
  return excerpts;
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(textsIn) : [];
}
