import type { Environment } from '../../system/environment';
import { digestOf, withLock } from './lock';
import type { PythonManager } from './pyproject';
import type { Step } from './types';

/** The environment is in the worktree, whichever one is active, and goes when the worktree does. */
export const PIPENV_ENV: Environment = { PIPENV_VENV_IN_PROJECT: '1', PIPENV_IGNORE_VIRTUALENVS: '1' };

/** `sync` would pass over what an agent has added to the Pipfile alone. */
export function pipenvStep({ root, lock }: PythonManager): Step {
  return {
    folder: root,
    commands: withLock(lock, 'Pipfile.lock', 'pipenv install --dev'),
    inputs: [digestOf(lock), root.digest('Pipfile')],
    env: PIPENV_ENV,
  };
}
