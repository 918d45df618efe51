// What earlier work has to tell a task, cut to fit a prompt.

import { loopOf, upstreamOf } from '../../../core/flow/flow';
import { paragraphs } from '../../../core/formats/markdown';
import { taskLabel } from '../../../core/run/activity';
import { noteText } from '../../../core/run/notes';
import { lineageOf, prerequisitesOf, type RunState } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';

const REFLECTION_LENGTH = 2000;
const REFLECTIONS_LENGTH = 12_000;
const NOTES_LENGTH = 240_000;
const SHORTEST_SHARE = 200;

export function reflections(state: RunState, task: Task): string {
  const reported = prerequisitesOf(state, task).filter((each) => each.status === 'done' && each.summary);
  return shared(
    reported.map((each) => clip(`### ${taskLabel(each)}\n${each.summary}`, REFLECTION_LENGTH)),
    REFLECTIONS_LENGTH,
  );
}

export function history(task: Task): string {
  // Only the task's own later stages read its new tasks in full: they may have to review them.
  const made = (task.notes.findLast((note) => note.items?.length)?.items ?? []).map(({ title, text, needs }, at) =>
    paragraphs([
      `#### New item ${at + 1}: ${title}`,
      needs.length && `Needs ${needs.map((need) => need + 1).join(', ')}.`,
      text,
    ]),
  );
  return shared([...notesOf(task, '###'), ...made], NOTES_LENGTH);
}

/** The tasks that this one came from or, for a loop that runs once, all that the earlier loops did. */
export function upstream(state: RunState, task: Task): string {
  const { flow } = state.spec;
  const loops = upstreamOf(flow, task.loop);
  const sources = loopOf(flow, task.loop).taskFile
    ? lineageOf(state, task).slice(1).reverse()
    : flow.loops
        .filter(({ key }) => loops.includes(key))
        .flatMap(({ key }) => state.tasks.filter((each) => each.loop === key && each.status === 'done'));
  const entries = sources.map((each) =>
    paragraphs([
      `### ${loopOf(flow, each.loop).name}: ${taskLabel(each)}`,
      each.text !== task.text && each.text,
      ...each.answers.map(({ question, answer }) => `The person was asked: ${question}\nThey said: ${answer}`),
      ...notesOf(each, '####'),
    ]),
  );
  return shared(entries, NOTES_LENGTH);
}

function notesOf({ notes }: Task, level: string): string[] {
  return notes.map((note) =>
    paragraphs([
      `${level} ${note.stage}`,
      noteText(note),
      note.document && `<document>\n${note.document.text}\n</document>`,
    ]),
  );
}

/** If the entries do not fit, each gets an equal share of the room. */
function shared(entries: string[], room: number): string {
  const whole = paragraphs(entries);
  if (whole.length <= room) return whole;
  const share = Math.max(SHORTEST_SHARE, Math.floor(room / entries.length) - 2);
  return clip(paragraphs(entries.map((entry) => clip(entry, share))), room);
}

function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}
