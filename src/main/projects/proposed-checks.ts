// How checks that the person has accepted become the project's, and stop being so.
import { CHECK_NAMES } from '../../core/flow/checks';
import { acceptedChecks } from '../../core/run/proposals';
import type { RunState } from '../../core/run/state';
import { detectChecks } from './checks';
import { readSettings, saveSettings } from './project';

/**
 * A command that the project's files name is not stored, so it goes on following them. One that only the agent's
 * files have brought along was never seen to pass, and is switched off.
 */
export function adoptChecks(home: string, state: RunState): void {
  const [accepted, { project, detectedChecks }] = [acceptedChecks(state), state.spec];
  if (accepted.length === 0) return;
  const [settings, detected] = [readSettings(home, project), detectChecks(project).checks];
  const checks = { ...settings.checks };
  for (const name of CHECK_NAMES) {
    const [command, found] = [accepted, detected].map((list) => list.find((check) => check.name === name)?.command);
    if (command && command === found) delete checks[name];
    else if (command) checks[name] = command;
    else if (found && !detectedChecks.some((check) => check.name === name)) checks[name] ??= '';
  }
  saveSettings(home, project, { ...settings, checks });
}

/** Their files have been taken back, so they could only fail. */
export function dropChecks(home: string, state: RunState): void {
  const [accepted, { project }] = [acceptedChecks(state), state.spec];
  if (accepted.length === 0) return;
  const settings = readSettings(home, project);
  const checks = { ...settings.checks };
  for (const { name, command } of accepted) if (checks[name] === command) delete checks[name];
  saveSettings(home, project, { ...settings, checks });
}
