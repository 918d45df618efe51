// A check that cannot run is no fault of an agent's. The person is told why, and what to do.

import { reportsOf } from '../../core/proof/failure';
import type { CheckRun } from '../../core/proof/proof';
import { missingProgram } from '../../core/proof/runs';
import { checksSubject } from '../../core/run/command-words';
import type { Outcome } from '../../core/run/events';
import { hasChosen } from '../../core/run/work';
import { projectCheckout, repositoryOf } from '../workspace/places';
import type { ProofContext } from './context';
import { canBeCopied, type Lack, lacking, lacksText } from './lacking';
import type { Trials } from './trials';

const REMEDIES: Record<Lack['kind'], string> = {
  ignored: 'Tick it under Copies of the project in Settings.',
  built: "Have the check's command build it first.",
  beside: 'Choose to work in your folder itself, or bring it into the project.',
  package: "Add it to the project's dependencies, and save that in its history.",
};

function held(text: string, runs: CheckRun[]): Outcome {
  return { type: 'step-held', hold: { kind: 'cannot-check', text, output: reportsOf(runs) } };
}

function isWaived({ state }: ProofContext): boolean {
  return state.tasks.some((task) => hasChosen(task, 'go-on'));
}

/** Those that lack their program, but for a script that some task is to write. */
export function unstartable(context: ProofContext, runs: CheckRun[]): CheckRun[] {
  const isAskedFor = (name: string): boolean =>
    /^\.{0,2}[^/]*\//.test(name) &&
    !name.startsWith('/') &&
    context.state.tasks.some(({ title, text }) => `${title}\n${text}`.includes(name.replace(/.*\//, '')));
  return runs.filter((run) => {
    const name = missingProgram(run);
    return name && !isAskedFor(name) && !isWaived(context);
  });
}

export function missingProgramHold(runs: CheckRun[]): Outcome {
  const causes = runs.map(
    (run) => `${checksSubject([run])} cannot run, because ${missingProgram(run)} is missing or cannot be started.`,
  );
  return held(`${causes.join(' ')} Install it, or change the check in Settings. Then try again.`, runs);
}

/** The person's own folder is never run in. What it has and the copy lacks is copied over for one more run. */
export async function lackHold(
  context: ProofContext,
  trials: Trials,
  commit: string,
  failed: CheckRun[],
  isThorough: boolean,
): Promise<Outcome | undefined> {
  if (isWaived(context)) return undefined;
  const text = reportsOf(failed);
  const { root } = repositoryOf(context.state);
  const lacks = await lacking(trials.clean, projectCheckout(context), text, isThorough ? commit : undefined);
  const extras = lacks.filter((lack) => canBeCopied(root, lack));
  const isNamed = lacks.some((lack) => !extras.includes(lack) && lack.kind === 'beside' && text.includes(lack.path));
  if (!isNamed) {
    if (extras.length === 0) return undefined;
    const again = await trials.run(commit, failed, 'with-extras', { extras: extras.map(({ path }) => path) });
    if (trials.failed(again).length === failed.length) return undefined;
  }
  await trials.forget(commit, failed);
  const remedies = [...new Set(lacks.map(({ kind }) => REMEDIES[kind]))].join(' ');
  return held(
    `${checksSubject(failed)} needs what your folder has and a copy of the project lacks:\n${lacksText(lacks)}\n${remedies} Then try again.`,
    failed,
  );
}
