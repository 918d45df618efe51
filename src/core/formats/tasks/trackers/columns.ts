import type { CsvRow } from './csv';

/** The names that each column goes by, the preferred one first. */
const NAMES = {
  id: 'issuekey workitemkey key id taskid storyid ticketid ticket # no nr number taskno task# tasknumber issueid',
  /** Jira's own number, by which a sub-task names its parent. */
  number: 'issueid workitemid',
  title: 'summary title tasktitle taskname task name subject story userstory todo item action actionitem',
  text: 'description taskdescription details text body prompt',
  status: 'status state taskstatus progress',
  category: 'statuscategory',
  flag: 'done completed complete passes finished',
  needs:
    'dependson dependencies dependency deps depends needs blockedby isblockedby prerequisites prerequisite predecessors predecessor requires after',
  blocks: 'blocks blocking successors',
  parent: 'parentkey parent parentid parenttask epiclink',
  priority: 'priority',
  timeout: 'timeout timeoutms',
  file: 'taskfile',
} as const;

export type Field = keyof typeof NAMES;

/** Each field's columns, the preferred one first. Jira repeats a column for each further value. */
export type Columns = Record<Field, number[]> & { header: CsvRow; others: Set<number> };

/** Of the dozens of other columns in Jira's export, these tell about the work. */
const JIRA_TEXT = /^(issuetype|worktype|acceptancecriteria|environment|labels|components?|comment)$/;

function nameOf(heading: string): string {
  const name = heading
    .toLowerCase()
    .replace(/^custom field \((.*)\)$/, '$1')
    .replace(/[^\p{L}\p{N}#]/gu, '');
  const direction = /^(inward|outward)\w*link(?:blocks|blocker)\d*$/.exec(name)?.[1];
  if (direction) return direction === 'inward' ? 'blockedby' : 'blocks';
  return /^(depend|blockedby|predecessor|prerequisite)/.test(name) ? name.replace(/(task)?(ids?)?\d*$/, '') : name;
}

function columnsIn(header: CsvRow): Columns {
  const places = new Map<string, number[]>();
  const names = header.cells.map(({ text }) => nameOf(text));
  for (const [at, name] of names.entries()) {
    if (places.has(name)) places.get(name)?.push(at);
    else places.set(name, [at]);
  }
  const fields = Object.fromEntries(
    Object.entries(NAMES).map(([field, known]) => [field, known.split(' ').flatMap((name) => places.get(name) ?? [])]),
  ) as Record<Field, number[]>;
  // A description alone is also what an export in another language has, whose statuses would then be missed.
  if (fields.title.length === 0 && (fields.id.length + fields.status.length > 0 || names.length === 1))
    fields.title = fields.text.splice(0, 1);
  const isJira = places.has('issuekey') || places.has('workitemkey');
  const used = new Set(
    Object.entries(fields).flatMap(([field, all]) => (/needs|blocks|parent|flag/.test(field) ? all : all.slice(0, 1))),
  );
  const others = names.flatMap((name, at) => (used.has(at) || (isJira && !JIRA_TEXT.test(name)) ? [] : at));
  return { ...fields, header, others: new Set(others) };
}

/** A sheet may have a title and notes on top, so the header is the row that names the most columns. */
export function findColumns(rows: readonly CsvRow[]): Columns | undefined {
  const known = (columns: Columns): number =>
    (Object.keys(NAMES) as Field[]).filter((field) => columns[field].length).length;
  const isTitled = (columns: Columns): number => Number(columns.title.length > 0);
  const [best] = rows.map(columnsIn).sort((a, b) => known(b) - known(a) || isTitled(b) - isTitled(a));
  return best && isTitled(best) ? best : undefined;
}
