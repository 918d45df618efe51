import type { Entry, TaskDocument } from '../document';
import { limitTasks } from '../limits';
import type { StatusWords } from '../status';
import type { Syntax } from '../structured/syntax';
import { type Pair, pairIn, textIn, textOf, type Value } from '../structured/tree';
import type { TaskWarning } from '../types';
import { quote, readStatus } from '../warnings';

interface Story extends Entry {
  statusPair: Pair;
}

const WORDS: StatusWords = { todo: 'backlog', running: 'in-progress', done: 'done' };
const EPIC = /^epic[-_ ]?(?!.*[-_]story[-_]\d)(\d|(?<=[-_ ]))/i;
const RETROSPECTIVE = /(^|^epic.*[-_]|^\d+[a-z]?[-_])retro(spective)?([-_]\d+|[-_]epic.*)?$/i;
const NUMBER = /^(story[-_])?(\d+[a-z]?[-_.]){1,3}/i;

export function isSprintStatus(root: Value | undefined): boolean {
  return pairIn(root, ['developmentstatus']) !== undefined;
}

export function openSprintStatus(root: Value | undefined, syntax: Syntax): TaskDocument<Story> {
  const warnings: TaskWarning[] = [];
  const lineOf = ({ start }: Pair): number => syntax.lines.numberAt(start);
  const pairs = storiesIn(pairIn(root, ['developmentstatus'])?.value);
  limitTasks(pairs, lineOf);
  const folder = textIn(root, 'storylocation').replace(/^\{project-root\}\/|\/$/g, '');
  const entries = pairs.flatMap((pair): Story[] => {
    const { key, value } = pair;
    const line = lineOf(pair);
    const statusPair = value.kind === 'scalar' ? pair : pairIn(value, ['status']);
    if (!statusPair) {
      warnings.push({ line, message: `${quote(key)} has no status, so it is not a story. Write "${key}: backlog".` });
      return [];
    }
    const words = key.replace(NUMBER, '').replace(/[-_]+/g, ' ');
    const place = folder ? `${folder}/${key}.md` : `${key}.md, beside the sprint status file`;
    return [
      {
        statusPair,
        line,
        id: key,
        title: textIn(value, 'title') || words.charAt(0).toUpperCase() + words.slice(1) || key,
        text: `This is the BMAD story ${key}. Its story file is ${place}. If that is not written yet, the project's epics describe the story.`,
        status: readStatus(textOf(statusPair.value), lineOf(statusPair), warnings),
      },
    ];
  });
  return {
    objective: textIn(root, 'project') || undefined,
    entries,
    statements: [],
    warnings,
    keptIn: 'BMAD',
    lacks: ['failed', 'skipped'],
    mark: ({ statusPair }, status) => [
      syntax.setValue(statusPair, syntax.string(WORDS[status] ?? '', statusPair.value)),
    ],
  };
}

/** Some files put an epic's stories inside it, and some write each as an item of a list. */
function storiesIn(value: Value | undefined): Pair[] {
  if (value?.kind === 'list') return value.items.flatMap(storiesIn);
  if (value?.kind !== 'mapping') return [];
  return value.pairs.flatMap((pair) => {
    if (RETROSPECTIVE.test(pair.key)) return [];
    if (!EPIC.test(pair.key)) return [pair];
    const listed = pairIn(pair.value, ['stories']);
    return listed ? storiesIn(listed.value) : storiesIn(pair.value).filter(({ key }) => NUMBER.test(key));
  });
}
