// What a shell command is called, for someone who reads none.
import { CHECK_TITLES, type Check, selectChecks } from '../flow/checks';
import type { RunState } from './state';

const OWN_CHECK = 'Your check';
const INSTALLS = /\b(install|ci|sync|fetch|download|venv)\b/;

function titleOfCheck(check: Check | undefined): string {
  return !check || check.name === 'custom' || check.name === 'other' ? OWN_CHECK : CHECK_TITLES[check.name];
}

/** Such as "Tests". Those of `checks` that would share a name are numbered. */
export function checkWords(checks: Check[], command: string): string {
  const title = titleOfCheck(checks.find((check) => check.command === command));
  const commands = [...new Set(checks.map((check) => check.command))];
  const alike = commands.filter((each) => titleOfCheck(checks.find((check) => check.command === each)) === title);
  return alike.length > 1 && alike.includes(command) ? `${title} ${alike.indexOf(command) + 1}` : title;
}

/** Its name among the project's checks and those of the flow's own stages. */
export function runCheckWords({ settings, spec }: RunState, command: string): string {
  const ofStages = spec.flow.loops.flatMap(({ stages }) =>
    stages.flatMap(({ check }) => (check ? selectChecks([], check.run) : [])),
  );
  return checkWords([...settings.checks, ...ofStages], command);
}

/** To begin a sentence with: 'The check "Tests"', or "Your check". */
export function checksSubject(checks: Check[]): string {
  const titles = [...new Set(checks.map(titleOfCheck))];
  return titles.join() === OWN_CHECK ? OWN_CHECK : `The check ${titles.map((title) => `"${title}"`).join(', ')}`;
}

export function setUpWords(command: string): string {
  return INSTALLS.test(command) ? 'Installing packages' : 'Your set-up';
}
