import type { Stage } from '../../../core/flow/flow';

const ALL = { run: 'all', expect: 'pass' } as const;

const SELF_REVIEW = `The task has been carried out, and the checks pass. Before it is committed, review the change as if a colleague had written it:

- Does it do all that the task asks, and nothing else?
- Does it handle bad input and failures, and would its tests notice if it broke?
- Is anything left behind: debugging output, dead code, stray files, secrets?
- Do the comments and the documentation still tell the truth?

Mend what you find. If there is nothing, change nothing. Let your summary and commit message describe the whole change.

{{DIFF}}`;

/** Puts all checks, and then a review of the diff, between a stage and its commit. A failure leads back to the stage. */
export function withFullPrep(work: Stage): Stage[] {
  const later = { ...work, check: ALL, firstPrompt: '', retryPrompt: '', escalateAt: undefined };
  const stages = [
    work,
    ...(work.check?.run === ALL.run ? [] : [{ ...later, name: 'all-checks', agent: false }]),
    { ...later, name: 'self-review', prompt: SELF_REVIEW },
  ];
  return stages.map((stage, at) => ({ ...stage, next: stages[at + 1]?.name, commit: at === stages.length - 1 }));
}
