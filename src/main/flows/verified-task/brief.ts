import type { ExecFileException } from 'node:child_process';
import which from 'which';
import { bullets } from '../../../core/formats/markdown';
import { jsonIn } from '../../../core/formats/text';
import { LIMITS } from '../../../core/limits';
import { Problem } from '../../../core/problem';
import { Excerpt } from '../../engine/excerpt';
import type { Environment } from '../../system/environment';
import { outputOf } from '../../system/program';

export const BRIEF_CHECK = 'brief ask --mode check';
const TIME_LIMIT_MS = 60_000;
const LISTED = 10;

interface Hit {
  id: string;
  title: string;
}

export function findBrief(env: Environment): string | null {
  return which.sync('brief', { path: env.PATH, nothrow: true });
}

/** The document of this title, as Markdown. */
export async function fetchFromBrief(title: string, cwd: string, env: Environment): Promise<string> {
  const program = findBrief(env);
  if (!program) throw new Problem('The Brief command line, "brief", is not installed, or not on the PATH.');
  const ask = async (verb: string, subject: string, ...flags: string[]): Promise<string> => {
    if (subject.startsWith('-')) throw new Problem(`Brief would take "${subject}" for an option. Leave out the dash.`);
    const limits = { timeout: TIME_LIMIT_MS, killSignal: 'SIGKILL', maxBuffer: LIMITS.contextBytes } as const;
    const command = { program, args: ['docs', verb, subject, ...flags], env };
    const stdout = await outputOf(command, { cwd, ...limits }).catch((error: ExecFileException) => {
      throw new Problem(`Cannot fetch "${title}" from Brief. ${causeOf(error)}`);
    });
    return stdout.trim();
  };

  const found = await ask('search', title, '--json');
  const json = jsonIn(found);
  const hits = hitsIn(json);
  const exact = hits.filter((hit) => hit.title.toLowerCase() === title.toLowerCase());
  const [hit, ...rivals] = exact.length ? exact : hits;
  if (rivals.length && !exact.length) {
    const titles = bullets(hits.slice(0, LISTED).map((each) => each.title));
    throw new Problem(`Brief has several documents like "${title}". Give one of these titles in full:\n${titles}`);
  }
  // The shape of its answer is not documented. One that names no document is passed on as it is.
  const text = hit ? await ask('read', hit.id) : isEmpty(json) ? '' : found;
  if (!text) throw new Problem(`Brief has no document "${title}", or it is empty.`, 'not-found');
  return `### Brief document: ${hit?.title ?? title}\n\n${text}`;
}

function causeOf({ code, killed, stderr, stdout, message }: ExecFileException): string {
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return 'It is larger than the limit of 1 MB.';
  return killed ? 'It did not answer within a minute.' : Excerpt.of(stderr || stdout || message);
}

/** The outermost objects that have an id and a title. */
function hitsIn(json: unknown): Hit[] {
  if (typeof json !== 'object' || json === null) return [];
  const { id, name, title = name } = json as Record<string, unknown>;
  const isHit = (typeof id === 'string' || typeof id === 'number') && typeof title === 'string';
  return isHit ? [{ id: String(id), title: title.trim() }] : Object.values(json).flatMap(hitsIn);
}

/** Every list in it is empty, and it has one. */
function isEmpty(json: unknown): boolean {
  const listsIn = (value: unknown): unknown[][] =>
    Array.isArray(value) ? [value] : value && typeof value === 'object' ? Object.values(value).flatMap(listsIn) : [];
  const lists = listsIn(json);
  return lists.length > 0 && lists.every((list) => list.length === 0);
}
