/** Every name that a prompt may use as `{{NAME}}`. */
export const VARIABLES = {
  AGENT_NAME: { about: 'The agent at work', example: 'agent-1' },
  APP_NAME: { about: 'The name of the flow', example: 'fix-and-review' },
  ITEM: { about: 'The id of the task', example: 'TASK-3' },
  STAGE: { about: 'The name of the stage', example: 'review' },
  VISIT: { about: 'Which try of this stage it is, from 1', example: '2' },
  MAX_VISITS: { about: 'How many tries the stage allows', example: '10' },
  TASK: {
    about: 'What should be done: the title and text of the task, with its linked file',
    example: 'Add a search box. It filters the list as you type.',
  },
  CONTEXT: {
    about: 'Background that applies to every task of the run',
    example: 'The shop runs on Node 20, and prices are in cents.',
  },
  SKILLS: {
    about: 'The skills that the stage names, and those that the words of the task call for',
    example: '### tdd: Write the test first, and see it fail…',
  },
  DIFF: { about: 'What this task has changed so far, as a patch', example: '+ export function search(words) {…' },
  REFLECTIONS: {
    about: 'What the prerequisites of this task reported',
    example: '### TASK-2: The index is built in search.js.',
  },
  HISTORY: {
    about: 'What the earlier stages and tries of this task came to',
    example: '### plan: Two files change, and one test is new.',
  },
  UPSTREAM: {
    about: 'What the earlier loops found and wrote, on the way to this task',
    example: '### Stories: STORY-1 Find a product by its name',
  },
  CHECKS: { about: 'The commands that will judge this stage', example: '- `npm test`' },
  LAST_FAILURE: {
    about: 'Why the previous try was sent back, with its output',
    example: 'Tests failed. Expected 3 results, got 0.',
  },
  ESCALATION: {
    about: 'From the try that the stage names: the request to stop and question the approach',
    example: 'Several tries have failed, so another small patch…',
  },
} as const;

export type VariableName = keyof typeof VARIABLES;
export type Variables = Record<VariableName, string>;

const MENTION = /\{\{([A-Z_]+)\}\}/g;

/** Where the text has a name that will be replaced. */
export function variablesIn(text: string): { name: VariableName; start: number; end: number }[] {
  return [...text.matchAll(MENTION)].flatMap(({ 0: whole, 1: name = '', index: start }) =>
    Object.hasOwn(VARIABLES, name) ? { name: name as VariableName, start, end: start + whole.length } : [],
  );
}

/** One literal pass: unknown names, and names inside a substituted value, stay as they are. */
export function substitute(text: string, values: Variables): string {
  return text.replace(MENTION, (whole, name: string) =>
    Object.hasOwn(values, name) ? values[name as keyof Variables] : whole,
  );
}
