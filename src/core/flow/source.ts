// Where a loop's tasks come from, and what follows from that. Other code asks for the property that it needs.
import { type IssueQuery, issueQueryOf } from '../formats/tasks/issues/query';
import type { Classic, Flow, Loop } from './flow';

/** A classic loop's. Its agents keep the file themselves, and its prompt takes them from stage to stage. */
export interface TrackerSource extends Classic {
  kind: 'tracker';
  file: string;
}

export type Source =
  | TrackerSource
  | { kind: 'task-file'; file: string }
  | { kind: 'issues'; query: IssueQuery }
  /** One task for each round: what the person asked for, or what the loops before it have led up to. */
  | { kind: 'given' };

export function sourceOf({ classic, tracker = '', taskFile }: Loop): Source {
  if (classic) return { ...classic, kind: 'tracker', file: tracker };
  const query = issueQueryOf(taskFile);
  if (query) return { kind: 'issues', query };
  return taskFile ? { kind: 'task-file', file: taskFile } : { kind: 'given' };
}

export function trackerSourceOf(loop: Loop): TrackerSource | undefined {
  const source = sourceOf(loop);
  return source.kind === 'tracker' ? source : undefined;
}

/** Nobody hands it tasks. Its tasks are its agents, and its files say what is left to do. */
export function findsOwnWork(loop: Loop): boolean {
  return sourceOf(loop).kind === 'tracker';
}

/** The engine takes each task through the stages. Otherwise they are only names in the prompt, which it repeats. */
export function runsStages(loop: Loop): boolean {
  return sourceOf(loop).kind !== 'tracker';
}

export function runsOnce(loop: Loop): boolean {
  return sourceOf(loop).kind === 'given';
}

/** The file that says what it has to do. */
export function sourceFileOf(loop: Loop): string | undefined {
  const source = sourceOf(loop);
  return 'file' in source ? source.file : undefined;
}

/** The task file in which the engine marks its tasks. */
export function markedFileOf(loop: Loop): string | undefined {
  const source = sourceOf(loop);
  return source.kind === 'task-file' ? source.file : undefined;
}

/** The label or project whose issues are its tasks. */
export function issueQueryOfFlow({ loops }: Flow): IssueQuery | undefined {
  return loops.map(sourceOf).find((source) => source.kind === 'issues')?.query;
}

/** As the flow's file has them. */
export function stageNamesOf(loop: Loop): string[] {
  return trackerSourceOf(loop)?.stageNames ?? loop.stages.map(({ name }) => name);
}

/** Text in its prompt that stands for the agent's name. */
export function agentPlaceholderOf(loop: Loop): string | undefined {
  return trackerSourceOf(loop)?.placeholder;
}

/** Its prompt has the agents post to the REST API, which therefore listens while it runs. */
export function postsToApi(loop: Loop): boolean {
  return sourceOf(loop).kind === 'tracker';
}
