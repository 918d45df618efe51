// What the stand-in says and hands back: always just what the stage asks for.

import { type Field, type Flow, loopOf, type Stage, stageOf } from '../../../core/flow/flow';
import { trackerSourceOf } from '../../../core/flow/source';
import { paragraphs } from '../../../core/formats/markdown';
import { startsRound } from '../../../core/run/deliveries';
import type { RunState } from '../../../core/run/state';
import { type Task, tryNumberOf } from '../../../core/run/task';
import type { Cue } from '../../agents/scripted/cue';
import { aside, said, toolOutcome, usedTool, warning } from '../../agents/story';

export type Part = Omit<Cue, 'beatMs'>;

const AS_TOLD = 'It fails because you told it to.';

export function tryPart(state: RunState, task: Task, fails: boolean, range: string): Part {
  const { flow } = state.spec;
  const [tracker, stage] = [trackerSourceOf(loopOf(flow, task.loop)), stageOf(flow, task)];
  // A file of its own for each try, so that no try touches a frozen file or conflicts with another.
  const agentTry = state.jobs.findLast((job) => job.item === task.key)?.id;
  const file = tracker?.file ?? `turn-${agentTry}.txt`;
  const content = tracker ? `- [${fails ? ' ' : 'x'}] The work of try ${agentTry}\n` : `${task.key} ${stage.name}\n`;
  const story = [
    aside('Rehearsal · a stand-in that uses no AI, account or network') +
      said(`${task.title}: ${stage.name}, try ${tryNumberOf(task)}.`),
    (stage.readOnly ? '' : usedTool('Write', file)) + (fails ? warning(AS_TOLD) : said('Done.')),
  ];
  const part = { story, files: stage.readOnly ? {} : { [file]: content }, exitCode: 0 };
  if (tracker) return part;
  if (fails && !stage.findings) return { ...part, result: { status: 'fail', findings: AS_TOLD } };
  const summary = `Stood in for "${stage.name}".`;
  const finding = {
    severity: stage.findings?.blocking[0],
    title: `A made-up fault from try ${agentTry}`,
    text: AS_TOLD,
  };
  const result = {
    ...fieldValues(stage.fields, range),
    status: 'done' as const,
    summary,
    document: stage.document && documentOf(stage),
    checks: stage.proposesChecks
      ? [{ name: 'tests' as const, command: 'run-the-tests', about: 'An example' }]
      : undefined,
    options: stage.choose && optionsOf(stage.choose.min),
    items: stage.produces && tasksOf(flow, task, stage.produces, `${agentTry}`, range),
    ...(stage.findings && { findings: fails ? [finding] : [], strengths: ['It was quick.'] }),
  };
  return { ...part, result };
}

export function checkPart(state: RunState, task: Task, fails: boolean): Part {
  const { check } = stageOf(state.spec.flow, task);
  const isSpoiled = task.step?.kind === 'check' && task.step.trial === 'spoiled';
  const isRed = isSpoiled || (task.phase === 'check' && check?.expect === 'fail') !== fails;
  const shown = check?.shows && task.notes.at(-1)?.fields?.[check.shows];
  const outcome = isRed ? paragraphs(['1 failed', shown]) : 'All passed';
  return {
    story: [
      aside('Rehearsal · the command is not run') + toolOutcome(outcome, isRed) + (fails ? warning(AS_TOLD) : ''),
    ],
    files: {},
    exitCode: isRed ? 1 : 0,
  };
}

function fieldValues(fields: Record<string, Field>, range: string): Record<string, string | string[]> {
  const values = { text: 'An example', list: ['An example'], 'git-range': range };
  return Object.fromEntries(Object.entries(fields).map(([name, { type }]) => [name, values[type]]));
}

function documentOf({ document, sections }: Stage): string {
  const body = 'A real agent would write this.';
  return paragraphs([`# ${document}`, body, ...sections.flatMap((heading) => [`## ${heading}`, `- ${body}`])]);
}

function optionsOf(count: number): object[] {
  return Array.from({ length: count }, (_, at) => ({
    title: `Approach ${at + 1}`,
    text: 'A real agent would say how it works.',
    tradeoffs: 'And what it gains and costs.',
  }));
}

/** Two, to show agents side by side. Fewer where they would multiply, or start round after round. */
function tasksOf(
  flow: Flow,
  task: Task,
  produces: NonNullable<Stage['produces']>,
  agentTry: string,
  range: string,
): object[] {
  const { loop, min, max, fields } = produces;
  const wanted = startsRound(flow, task.loop, loop) ? 0 : task.origin ? 1 : 2;
  return Array.from({ length: Math.max(min, Math.min(wanted, max)) }, (_, at) => ({
    ...fieldValues(fields, range),
    title: `Part ${at + 1} from try ${agentTry}`,
    text: 'A real agent would say what is to be done.',
  }));
}
