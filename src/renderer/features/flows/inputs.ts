import { type Flow, type Loop, receivesTasks } from '../../../core/flow/flow';
import { api } from '../../store/api';
import { getDraft, setDraft } from '../../store/drafts';

const TITLE_LENGTH = 90;

export interface FlowRef {
  project: string;
  flow: string;
}

/** The loops that the person fills: those that ask, and those whose task file nothing else fills. */
export function inputLoops(flow: Flow): Loop[] {
  return flow.loops.filter((loop) => loop.input || (loop.taskFile && !receivesTasks(flow, loop.key)));
}

export function inputKey({ project, flow }: FlowRef, loop: string): string {
  return `input:${project}:${flow}:${loop}`;
}

/** The first line is the title. If that is too long for one, the text keeps all of it. */
function taskOf(typed: string): { title: string; text: string } {
  const [first = '', ...rest] = typed.split('\n');
  if (first.length <= TITLE_LENGTH) return { title: first.trim(), text: rest.join('\n').trim() };
  const start = [...first].slice(0, TITLE_LENGTH).join('');
  return { title: `${start.replace(/\s+\S*$/, '')}…`, text: typed };
}

/** Turns what is typed for the loop, if anything, into a task. What is typed meanwhile stays in the box. */
export async function addTyped(ref: FlowRef, loop: string): Promise<void> {
  const key = inputKey(ref, loop);
  const typed = getDraft<string>(key) ?? '';
  if (!typed.trim()) return;
  await api.flows.addItem({ ...ref, loop, ...taskOf(typed.trim()) });
  const now = getDraft<string>(key) ?? '';
  if (now.startsWith(typed)) setDraft(key, now.slice(typed.length) || undefined);
}
