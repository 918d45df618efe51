// The views inside a flow's own folder: a tracker for each loop, and a document for each item that has something to say.

import { posix } from 'node:path';
import { type Loop, loopOf } from '../../../core/flow/flow';
import { safeName } from '../../../core/flow/names';
import { findsOwnWork, runsStages } from '../../../core/flow/source';
import { paragraphs } from '../../../core/formats/markdown';
import { itemLabel } from '../../../core/run/activity';
import { noteText } from '../../../core/run/notes';
import { type Item, isSettled, laneOf, type RunState, slotName } from '../../../core/run/state';

/** Each file's path from the project, and its text. */
export function flowFilesOf(state: RunState): [path: string, text: string][] {
  const { folder, views, loops } = state.spec.flow;
  if (!folder) return [];
  const tracked = views.includes('trackers') ? loops.filter((loop) => !findsOwnWork(loop)) : [];
  const noted = views.includes('documents')
    ? state.items.filter((item) => item.notes.length && runsStages(loopOf(state.spec.flow, item.loop)))
    : [];
  return [
    ...tracked.flatMap((loop): [string, string][] => (loop.tracker ? [[loop.tracker, trackerOf(state, loop)]] : [])),
    ...noted.map((item): [string, string] => [pathOf(state, item, 'notes'), notesOf(item)]),
    ...documentsOf(state).map(({ path, text }): [string, string] => [path, `${text}\n`]),
  ];
}

/** The newest version of each document that a stage asked for. */
export function documentsOf(state: RunState): { path: string; text: string }[] {
  const { folder, views } = state.spec.flow;
  if (!folder || !views.includes('documents')) return [];
  const entries = state.items.flatMap((item) =>
    item.notes.flatMap(({ document }) =>
      document ? [[pathOf(state, item, document.title), document.text] as const] : [],
    ),
  );
  return [...new Map(entries)].map(([path, text]) => ({ path, text }));
}

/** A loop that runs once has the same item in every run, so its files carry the run's time, to overwrite none. */
function pathOf({ spec }: RunState, item: Item, title: string): string {
  const loop = loopOf(spec.flow, item.loop);
  const owner = loop.taskFile ? item.id : `${spec.id.replace(/-\w+$/, '')}-${item.id}`;
  const name = safeName(`${owner}-${title.toLowerCase().replace(/\s+/g, '-')}`);
  return posix.join(posix.dirname(loop.promptFile), 'documents', `${name}.md`);
}

function notesOf(item: Item): string {
  return `${paragraphs([`# ${itemLabel(item)}`, ...item.notes.flatMap((note) => [`## ${note.stage}`, noteText(note)])])}\n`;
}

/** In the shape that RalphFlow's trackers have, so that one reader serves both. */
function trackerOf(state: RunState, loop: Loop): string {
  const items = state.items.filter((item) => item.loop === loop.key);
  const active = items.filter((item) => item.status === 'running' || item.status === 'waiting');
  const box = (item: Item): string => {
    const agent = item.slot === undefined ? '-' : slotName(laneOf(item));
    const status = item.status === 'running' ? 'in_progress' : item.status;
    return `- [${isSettled(item) ? 'x' : ' '}] ${item.id}: ${item.title.replace(/[\r\n]|<!--/g, ' ')} {agent: ${agent}, status: ${status}}`;
  };
  const heartbeat = new Date(state.updatedAt).toISOString();
  const rows = active
    .filter((item) => item.step)
    .map((item) => `| ${slotName(laneOf(item))} | ${item.id} | ${item.stage} | ${heartbeat} |`);
  return `${paragraphs([
    `# ${loop.name} tracker`,
    '<!-- Written by Ralph Studio from the run. Edits here are overwritten. -->',
    [
      `- stage: ${active[0]?.stage ?? (items.length && items.every(isSettled) ? 'complete' : 'idle')}`,
      `- active_task: ${active[0]?.id ?? 'none'}`,
      `- completed_tasks: [${items
        .filter(isSettled)
        .map((item) => item.id)
        .join(', ')}]`,
    ].join('\n'),
    items.length && `## Items\n\n${items.map(box).join('\n')}`,
    rows.length && ['| agent | active_task | stage | last_heartbeat |', '|---|---|---|---|', ...rows].join('\n'),
  ])}\n`;
}
