import { dirname, join } from 'node:path';
import { CHECK_NAMES } from '../../../core/flow/checks';
import { type Field, loopOf, type Stage, stageOf } from '../../../core/flow/flow';
import { markedFileOf } from '../../../core/flow/source';
import { COMMIT_TYPES } from '../../../core/formats/commit-message';
import { bullets, fenced, paragraphs } from '../../../core/formats/markdown';
import type { RunState } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';
import { headOf, worksApart } from '../../../core/run/work';

const PROPOSED_CHECKS =
  'Give at least one check, and each name at most once. Each is run after your turn, from the folder that you work in, in a fresh copy with only what git would commit and the dependencies that the project declares. There it has to pass. Then the code is broken on purpose, and it has to fail.';

export function documentPath(resultPath: string): string {
  return join(dirname(resultPath), 'document.md');
}

/** The lines that tell an agent what to give back, and which rules the engine will hold it to. */
export function contract(state: RunState, task: Task, checks: string, resultPath: string): string {
  const { flow } = state.spec;
  const isApart = worksApart(state, task);
  const loop = loopOf(flow, task.loop);
  const kept = flow.folder ?? markedFileOf(loop);
  const stage = stageOf(flow, task);
  const form =
    stage.commitStyle === 'conventional'
      ? `TYPE(optional scope): imperative summary, TYPE being one of ${COMMIT_TYPES.join(', ')}`
      : 'one imperative line about the whole task';
  const example = {
    status: 'done',
    summary: 'what changed, and what later work should know',
    commit_message: stage.commit && isApart && !loop.scratch ? form : undefined,
    ...exampleOf(stage.fields),
    options: stage.choose && [
      { title: 'a few words', text: 'how it would work', tradeoffs: 'what it gains and what it costs' },
    ],
    items: stage.produces && [
      { title: 'one line', text: 'all that is needed to do it', needs: [], ...exampleOf(stage.produces.fields) },
    ],
    checks: stage.proposesChecks
      ? [{ name: CHECK_NAMES.join(', or '), command: 'one line for the shell', about: 'what it makes sure of' }]
      : undefined,
    findings: stage.findings && [
      { severity: 'Critical, Important or Minor', title: 'one line', text: 'where, why it matters, how to mend it' },
    ],
    strengths: stage.findings && ['something that is done well'],
  };
  const frozen = stage.freeze ? task.frozen[stage.freeze] : undefined;
  return paragraphs([
    stage.document &&
      `Write the document "${stage.document}", whole and in Markdown, to \`${documentPath(resultPath)}\`.`,
    stage.sections.length && `It needs these headings: ${stage.sections.join(', ')}.`,
    `Write your result, as JSON, to \`${resultPath}\` (also in $RALPH_RESULT). Without that file the turn does not count.`,
    fenced(JSON.stringify(example, null, 2)),
    ...countsOf(stage),
    'Use "status": "continue" if there is more to do, "fail" with "findings" if what you were given is at fault, or "question" with "question" if only the person can decide.',
    'If the task cannot honestly be done as asked, that is a good answer too: give "status": "question" with "question": "This cannot be done, because …". It goes to the person.',
    stage.proposesChecks && PROPOSED_CHECKS,
    checks &&
      !stage.proposesChecks &&
      `These are run after your turn, and have to ${stage.check?.expect === 'fail' ? 'run and fail' : 'pass'}:\n${checks}`,
    checks &&
      !stage.proposesChecks &&
      isApart &&
      !loop.scratch &&
      stage.check?.expect === 'pass' &&
      'They run in a fresh copy with only what git would commit and the dependencies that the project declares. The tests as they were are run on your code too.',
    stage.readOnly && 'Change no file in the project: any change is undone, and the turn does not count.',
    frozen?.length &&
      `Leave these files as they are: any change is undone, and the turn does not count.\n${bullets(frozen)}`,
    loop.scratch &&
      isApart &&
      !stage.readOnly &&
      'You are in a scratch copy of the project. Nothing that you change in it is kept.',
    task.work &&
      task.work.start !== headOf(task.work) &&
      "Uncommitted changes that were there before you began are the person's. Do not take them back.",
    state.settings.sandbox === 'on' &&
      'You are in a sandbox, which blocks most hosts and most folders outside the project. Do not work round a block. If the task cannot be done without, give "status": "fail" and name what was blocked.',
    state.spec.repository && 'Do not commit or switch branches.',
    kept && `Do not edit ${kept}: it is kept up to date for you.`,
  ]);
}

function exampleOf(fields: Record<string, Field>): Record<string, string | string[]> {
  return Object.fromEntries(
    Object.entries(fields).map(([name, { about, type }]) => [name, type === 'list' ? [about] : about]),
  );
}

function countsOf({ choose, produces, findings }: Stage): (string | undefined)[] {
  return [
    choose && `Give ${choose.min} to ${choose.max} options. The person picks one.`,
    produces &&
      `Give ${produces.min} to ${produces.max} items. "needs" holds the numbers, from 1, of earlier items in the list that have to be finished first.`,
    findings && `"findings" may be empty. Only ${findings.blocking.join(' and ')} ones are acted on.`,
  ];
}
