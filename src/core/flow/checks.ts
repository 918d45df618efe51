export const CHECK_NAMES = ['lint', 'typecheck', 'tests', 'build'] as const;
export const CHECK_CHOICES = [...CHECK_NAMES, 'quick', 'all'] as const;

export type CheckName = (typeof CHECK_NAMES)[number];
export type CheckChoice = (typeof CHECK_CHOICES)[number];

export interface Check {
  /** A `custom` check stands in for every name. An `other` one was added by the person, and is only among `all`. */
  name: CheckName | 'custom' | 'other';
  command: string;
}

export interface ProposedCheck extends Check {
  name: CheckName;
  /** What it makes sure of, in the agent's words. */
  about: string;
}

/** A command that the project judges itself by elsewhere. It is run only once the person has added it. */
export interface OfferedCheck {
  command: string;
  /** The file that names it, from the repository's root. */
  source: string;
}

/** The commands behind a stage's `check`, which is a name, a group of names, or a command of its own. */
export function selectChecks(checks: Check[], wanted: string): Check[] {
  if (!CHECK_CHOICES.some((choice) => choice === wanted)) return [{ name: 'custom', command: wanted }];
  if (wanted === 'all') return checks;
  const names = wanted === 'quick' ? ['lint', 'typecheck'] : [wanted];
  return checks.filter((check) => check.name === 'custom' || names.some((name) => name === check.name));
}

export const CHECK_TITLES: Record<Check['name'], string> = {
  lint: 'Lint',
  typecheck: 'Type check',
  tests: 'Tests',
  build: 'Build',
  custom: 'The check',
  other: 'Added check',
};
