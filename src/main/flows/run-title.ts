// What a flow's files ask for, as the name of its run.
import type { Flow, Loop } from '../../core/flow/flow';
import { trackerSourceOf } from '../../core/flow/source';
import type { ListedTask } from '../../core/formats/tasks/types';
import { readTracker } from '../../core/formats/tracker';
import { titleOf, titleOfTasks } from '../../core/run/run-name';
import { readLoopTasks, taskTextOrNone } from '../engine/task-file';

const ID = /^[A-Z]+-\d+: */;
const ENTRY = /^#+ +([A-Z]+-\d+): *(.+)/;

export function askedTitles(tasks: ListedTask[]): string[] {
  return tasks.filter(({ status }) => status !== 'done' && status !== 'skipped').map(({ title }) => title);
}

/** From the first loop that has work or, failing that, a classic loop's prompt. Empty if neither says anything. */
export function titleFromFiles(project: string, flow: Flow, only?: Loop): string {
  const loops = only ? [only] : flow.loops;
  for (const loop of loops) {
    const titles = openTitles(project, flow, loop);
    if (titles.length) return titleOfTasks(titles);
  }
  return titleOf(loops.find(trackerSourceOf)?.prompt ?? '');
}

function openTitles(project: string, flow: Flow, loop: Loop): string[] {
  try {
    const source = trackerSourceOf(loop);
    if (!source) return loop.taskFile ? askedTitles(readLoopTasks({ project, flow }, loop)) : [];

    const { boxes } = readTracker(taskTextOrNone(project, source.file));
    const open = boxes.filter(({ ticked }) => !ticked).map(({ text }) => text.replace(ID, ''));
    if (open.length) return open;
    const ticked = new Set(boxes.map(({ text }) => text.split(':', 1)[0]));
    return (source.dataFiles ?? [])
      .flatMap((file) => readTracker(taskTextOrNone(project, file)).lines)
      .flatMap((line) => {
        const [, id, title] = ENTRY.exec(line) ?? [];
        return title && !ticked.has(id) ? title : [];
      });
  } catch {
    // A name is no reason to refuse a run. Whoever needs the file says what is wrong with it.
    return [];
  }
}
