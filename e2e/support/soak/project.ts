// Twelve tasks in rows of four, and files with a numbered blank for each line that a task or the person will write.
export const TASKS = Array.from({ length: 12 }, (_, at) => `T${at + 1}`);
export const TASK_FILE = 'tasks.yaml';
/** Both the tasks and the person write here. */
export const SHARED = 'shared.txt';
export const OWN = 'own.txt';
export const IGNORED = '.env';
/** The person has a blank for each thing that they might do. */
export const BLANKS = 240;

export const titleOf = (task: string) => `Build part ${task}`;

/** Git merges two changes if one line stands between them. */
function blanks(tasks: string[]) {
  const names = Array.from({ length: BLANKS }, (_, at) => [`blank ${at}`, at % 3 === 2 && tasks[(at - 2) / 3]]);
  return names.flatMap((each) => each.filter(Boolean).map((name) => `${name}\nafter ${name}\n`)).join('');
}

const entries = TASKS.map((id, at) => {
  const needs = at < 4 ? [] : [TASKS[at - 4], TASKS[at - 4 - (at % 4) + ((at + 1) % 4)]];
  return `  - id: ${id}\n    title: ${titleOf(id)}\n    depends_on: [${needs.join(', ')}]\n`;
});

export const FILES = {
  // Git stages a file without its end if it grows just then, as this one does with each mark. So its end does not matter.
  [TASK_FILE]: `tasks:\n${entries.join('')}${'#'.repeat(500)}\n`,
  '.ralph/config.yaml': 'maxParallel: 4\n',
  '.gitignore': `${IGNORED}\n`,
  [SHARED]: blanks(TASKS),
  [OWN]: blanks([]),
  [IGNORED]: blanks([]),
};
