// The views inside a flow's own folder: a tracker for each loop, and a document for each task that has something to say.

import { posix } from 'node:path';
import { type Loop, loopOf } from '../../../core/flow/flow';
import { safeName } from '../../../core/flow/names';
import { findsOwnWork, runsStages } from '../../../core/flow/source';
import { paragraphs } from '../../../core/formats/markdown';
import { taskLabel } from '../../../core/run/activity';
import { noteText } from '../../../core/run/notes';
import type { RunState } from '../../../core/run/state';
import { isSettled, laneOf, slotName, type Task } from '../../../core/run/task';

/** Each file's path from the project, and its text. */
export function flowFilesOf(state: RunState): [path: string, text: string][] {
  const { folder, views, loops } = state.spec.flow;
  if (!folder) return [];
  const tracked = views.includes('trackers') ? loops.filter((loop) => !findsOwnWork(loop)) : [];
  const noted = views.includes('documents')
    ? state.tasks.filter((task) => task.notes.length && runsStages(loopOf(state.spec.flow, task.loop)))
    : [];
  return [
    ...tracked.flatMap((loop): [string, string][] => (loop.tracker ? [[loop.tracker, trackerOf(state, loop)]] : [])),
    ...noted.map((task): [string, string] => [pathOf(state, task, 'notes'), notesOf(task)]),
    ...documentsOf(state).map(({ path, text }): [string, string] => [path, `${text}\n`]),
  ];
}

/** The newest version of each document that a stage asked for. */
export function documentsOf(state: RunState): { path: string; text: string }[] {
  const { folder, views } = state.spec.flow;
  if (!folder || !views.includes('documents')) return [];
  const entries = state.tasks.flatMap((task) =>
    task.notes.flatMap(({ document }) =>
      document ? [[pathOf(state, task, document.title), document.text] as const] : [],
    ),
  );
  return [...new Map(entries)].map(([path, text]) => ({ path, text }));
}

/** A loop that runs once has the same task in every run, so its files carry the run's time, to overwrite none. */
function pathOf({ spec }: RunState, task: Task, title: string): string {
  const loop = loopOf(spec.flow, task.loop);
  const owner = loop.taskFile ? task.id : `${spec.id.replace(/-\w+$/, '')}-${task.id}`;
  const name = safeName(`${owner}-${title.toLowerCase().replace(/\s+/g, '-')}`);
  return posix.join(posix.dirname(loop.promptFile), 'documents', `${name}.md`);
}

function notesOf(task: Task): string {
  return `${paragraphs([`# ${taskLabel(task)}`, ...task.notes.flatMap((note) => [`## ${note.stage}`, noteText(note)])])}\n`;
}

/** In the shape that RalphFlow's trackers have, so that one reader serves both. */
function trackerOf(state: RunState, loop: Loop): string {
  const tasks = state.tasks.filter((task) => task.loop === loop.key);
  const active = tasks.filter((task) => task.status === 'running' || task.status === 'waiting');
  const box = (task: Task): string => {
    const agent = task.slot === undefined ? '-' : slotName(laneOf(task));
    const status = task.status === 'running' ? 'in_progress' : task.status;
    return `- [${isSettled(task) ? 'x' : ' '}] ${task.id}: ${task.title.replace(/[\r\n]|<!--/g, ' ')} {agent: ${agent}, status: ${status}}`;
  };
  const heartbeat = new Date(state.updatedAt).toISOString();
  const rows = active
    .filter((task) => task.step)
    .map((task) => `| ${slotName(laneOf(task))} | ${task.id} | ${task.stage} | ${heartbeat} |`);
  return `${paragraphs([
    `# ${loop.name} tracker`,
    '<!-- Written by Ralph Studio from the run. Edits here are overwritten. -->',
    [
      `- stage: ${active[0]?.stage ?? (tasks.length && tasks.every(isSettled) ? 'complete' : 'idle')}`,
      `- active_task: ${active[0]?.id ?? 'none'}`,
      `- completed_tasks: [${tasks
        .filter(isSettled)
        .map((task) => task.id)
        .join(', ')}]`,
    ].join('\n'),
    tasks.length && `## Items\n\n${tasks.map(box).join('\n')}`,
    rows.length && ['| agent | active_task | stage | last_heartbeat |', '|---|---|---|---|', ...rows].join('\n'),
  ])}\n`;
}
