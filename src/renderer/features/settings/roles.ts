/** The roles that the built-in templates use, and what each is for. */
export const ROLES = new Map([
  ['planner', 'Breaks the work down'],
  ['developer', 'Writes the code'],
  ['reviewer', 'Judges the work'],
  ['researcher', 'Finds things out'],
]);

export const SECOND_OPINION = {
  role: 'second-opinion',
  title: 'Second opinion',
  purpose: 'Writes its own tests for each task',
} as const;
