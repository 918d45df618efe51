import type { Environment } from '../../system/environment';
import { digestOf, withLock } from './lock';
import { dependencyParts, type PythonManager } from './pyproject';
import type { Step } from './types';

/** A copied `.pdm-python` names the person's own environment, and PDM would install into that. */
export const PDM_ENV: Environment = {
  PDM_IGNORE_SAVED_PYTHON: '1',
  PDM_IGNORE_ACTIVE_VENV: '1',
  PDM_USE_VENV: '1',
  PDM_VENV_IN_PROJECT: '1',
};

export function pdmStep({ root, lock }: PythonManager): Step {
  return {
    folder: root,
    commands: withLock(lock, 'pdm.lock', 'pdm install'),
    inputs: [digestOf(lock), dependencyParts(root)],
    env: PDM_ENV,
  };
}
