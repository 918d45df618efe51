// What has been shown of a pull request as a whole.
import { verifies } from '../../proof/proof';
import type { RunState } from '../state';
import { isTaskVerified } from '../summary';
import type { Task } from '../task';
import { countWords } from '../words';
import type { Pull } from './model';
import { tasksOfPull } from './pull';

/** Tasks that only planned or reviewed have nothing to prove, and a mend counts once it has landed a commit. */
function judgedTasksOf(state: RunState, pull: Pull): Task[] {
  return tasksOfPull(state, pull).filter((task) => {
    if (task.status === 'skipped') return false;
    if (task.mend) return task.commits.length > 0;
    return task.status !== 'done' || task.proof !== undefined || task.commits.length + task.checks.length > 0;
  });
}

export function isDraft(state: RunState, pull: Pull): boolean {
  const tasks = judgedTasksOf(state, pull);
  return tasks.length === 0 || !tasks.every(isTaskVerified);
}

/** For a commit status, so within 140 characters, and with no word of an agent's. */
export function proofOfPull(state: RunState, pull: Pull): { isVerified: boolean; line: string } {
  if (pull.isTheirs && pull.unpushed.length === 0)
    return { isVerified: false, line: 'Not checked: somebody else has added to it since the last proof.' };
  const tasks = judgedTasksOf(state, pull);
  if (isDraft(state, pull)) {
    const verified = tasks.filter(isTaskVerified).length;
    return {
      isVerified: false,
      line: `Not verified: the checks vouch for ${verified} of ${countWords(tasks.length, 'task')}.`,
    };
  }
  const proofs = tasks.flatMap(({ proof }) => (proof && verifies(proof) ? proof : []));
  const asked = tasks.filter(({ mend, proof }) => !mend && proof?.commit);
  const isProven = asked.length > 0 && asked.every(({ proof }) => proof?.level === 'proven');
  const tests = new Set(proofs.flatMap(({ fixed }) => fixed.map(({ file, name }) => `${file} ${name}`))).size;
  const checks = new Set(proofs.flatMap(({ fixedChecks }) => fixedChecks)).size;
  const what = tests ? countWords(tests, 'test') : countWords(checks, 'check');
  const gain =
    tests + checks ? `, and ${what} that failed before ${(tests || checks) === 1 ? 'passes' : 'pass'} now` : '';
  return { isVerified: true, line: `${isProven ? 'Proven' : 'Checked'}: the checks pass${gain}.` };
}
