import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { Problem } from '../../problem';
import { batchesOf, editTasks, type ListedStatus, readTasks, type TaskEdit, writeMarks } from './index';

const RUNS = { seed: 20_260_102, numRuns: 150 };
const MARKS = { todo: ' ', running: '~', done: 'x', failed: '!', skipped: '-' };

interface Model {
  id: string;
  title: string;
  text: string;
  status: ListedStatus;
  needs: string[];
}

const each = (tasks: Model[], lines: (task: Model) => string): string => tasks.map(lines).join('');
const STYLES: Record<string, (tasks: Model[]) => string> = {
  'arrows.md': (tasks) =>
    `# Plan\n\nTasks\n${each(tasks, (task) => `- [${MARKS[task.status]}] ${task.id} — ${task.title}\n`)}\nDependencies\n${each(
      tasks.filter(({ needs }) => needs.length > 0),
      (task) => `- ${task.needs.join(', ')} → ${task.id} (see 01)\n`,
    )}\nExit criteria\n- [ ] Works\n`,
  'fields.md': (tasks) =>
    each(
      tasks,
      (task) =>
        `* [${MARKS[task.status]}] **${task.id}**: ${task.title}\n  Depends on: ${task.needs.join(', ') || 'none'}\n\n`,
    ),
  'headings.md': (tasks) =>
    each(
      tasks,
      (task) =>
        `## Task ${task.id}: ${task.title}\n**Status:** ${task.status}\n**Depends on:** ${task.needs.join(' and ') || 'None'}\n\n---\n`,
    ),
  'block.yaml': (tasks) => `# Plan\n${stringify({ tasks })}`,
  'flow.yaml': (tasks) => stringify(tasks, { collectionStyle: 'flow' }),
  'tasks.json': (tasks) => JSON.stringify({ tasks }, null, 2),
};

const status = fc.constantFrom(...(Object.keys(MARKS) as ListedStatus[]));
const idAt = (at: number): string => `0${at + 1}`;
const models = fc
  .array(
    fc.record({ status, title: fc.constantFrom('Add login', 'Été: 5 verbes', 'Use `a -> b`'), mask: fc.nat(255) }),
    {
      minLength: 1,
      maxLength: 7,
    },
  )
  .map((rows): Model[] =>
    rows.map(({ status, title, mask }, at) => ({
      id: idAt(at),
      title,
      text: '',
      status,
      needs: rows.flatMap((_, other) => (other < at && mask & (1 << other) ? idAt(other) : [])),
    })),
  );
const files = fc
  .tuple(
    models,
    fc.constantFrom(...Object.entries(STYLES)),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', '\uFEFF'),
    fc.boolean(),
  )
  .map(([tasks, [name, write], eol, bom, trim]) => {
    const text = trim ? write(tasks).trimEnd() : write(tasks);
    return { tasks, name, source: bom + text.replaceAll('\n', eol) };
  });

/** Pieces that mean something in one of the formats. */
const awkward = fc
  .array(
    fc.constantFrom(
      ...[
        '\n',
        '\n\n',
        '\n  ',
        ' ',
        '- [ ] ',
        '## ',
        '01',
        '02: ',
        ' -> ',
        '`a.md`',
        '[a](b.md)',
        '```',
        '> ',
        '---',
        '===',
        '**',
        '\\',
      ],
      ...[
        'depends on 01',
        'Depends on: 01',
        '(after 01)',
        'timeout: 5m',
        'Status: done',
        'Dependencies',
        'Exit criteria',
        'TASK-1: ',
      ],
      ...['<!--', '-->', '&#65;', '"', "'", ' #', ': ', '{', ']', '[P]', 'null', 'word', '日本', '\t'],
    ),
    { maxLength: 7 },
  )
  .map((pieces) => pieces.join(''));

function modelOf(name: string, source: string): Model[] {
  return readTasks(name, source).tasks.map(({ id, title, text, status, needs }) => ({
    id,
    title,
    text,
    status,
    needs: needs.toSorted(),
  }));
}

test('a graph reads the same in every style, and its batches respect it', () => {
  fc.assert(
    fc.property(files, ({ tasks, name, source }) => {
      expect(modelOf(name, source)).toEqual(tasks);
      const file = readTasks(name, source);
      expect(file.warnings).toEqual([]);
      const batches = batchesOf(file.tasks);
      const batchOf = (id: string): number => batches.findIndex((batch) => batch.includes(id));
      for (const task of tasks.filter(({ status }) => status !== 'done' && status !== 'skipped')) {
        expect(batchOf(task.id)).toBeGreaterThan(Math.max(-1, ...task.needs.map(batchOf)));
      }
    }),
    RUNS,
  );
});

test('any text gives tasks with distinct ids or a refusal', () => {
  fc.assert(
    fc.property(fc.constantFrom('t.md', 't.yaml', 't.json'), fc.array(awkward), (name, lines) => {
      let ids: string[];
      try {
        ids = readTasks(name, lines.join('\n')).tasks.map(({ id }) => id);
      } catch (error) {
        expect(error).toBeInstanceOf(Problem);
        return;
      }
      expect(new Set(ids).size).toBe(Math.max(ids.length, 1));
    }),
    RUNS,
  );
});

test('an id that comes from a title survives a task inserted above it', () => {
  const title = fc.nat(999).map((n) => `Write the long and very thorough tests of part ${n}`);
  fc.assert(
    fc.property(fc.uniqueArray(title, { minLength: 2 }), (titles) => {
      const ids = (list: string[], mark: string): string[] =>
        readTasks('t.md', list.map((text) => `- [${mark}] ${text}`).join('\n')).tasks.map(({ id }) => id);
      expect(ids(titles, 'x').slice(1)).toEqual(ids(titles.slice(1), ' '));
    }),
    RUNS,
  );
});

test('marks read back, and nothing else changes', () => {
  fc.assert(
    fc.property(files, fc.array(status), ({ tasks, name, source }, statuses) => {
      const marks = new Map(statuses.map((mark, at) => [idAt(at), mark]));
      const marked = writeMarks(name, source, marks);
      expect(modelOf(name, marked)).toEqual(
        tasks.map((task) => ({ ...task, status: marks.get(task.id) ?? task.status })),
      );
      const blanked = (text: string): string =>
        text.replace(/\[.\]|todo|running|in_progress|done|failed|skipped/g, '_');
      expect(blanked(marked)).toBe(blanked(source));
      expect(writeMarks(name, marked, marks)).toBe(marked);
    }),
    RUNS,
  );
});

test('edits do what they say, and typed text stays text', () => {
  const steps = fc.array(
    fc.record({
      kind: fc.constantFrom('add', 'change', 'link', 'unlink', 'remove'),
      title: awkward.filter((text) => text.trim() !== ''),
      text: awkward,
      first: fc.nat(),
      second: fc.nat(),
    }),
    { minLength: 1, maxLength: 4 },
  );
  fc.assert(
    fc.property(files, steps, ({ tasks: original, name, source: start }, edits) => {
      let tasks = structuredClone(original);
      let source = start;
      const apply = (edit: TaskEdit): void => {
        source = editTasks(name, source, edit);
      };
      for (const { kind, title, text, first, second } of edits) {
        const task = tasks[first % tasks.length] as Model;
        const earlier = tasks[second % (tasks.indexOf(task) || 1)] as Model;
        const typed = { title: title.replace(/\s+/g, ' ').trim(), text: text.replace(/[ \t]+$/gm, '').trim() };
        if (kind === 'add') {
          apply({ kind, title, text, needs: [task.id] });
          const id = String(Number(tasks.at(-1)?.id) + 1).padStart(2, '0');
          tasks.push({ id, ...typed, status: 'todo', needs: [task.id] });
        } else if (kind === 'change') {
          apply({ kind, id: task.id, title, text });
          Object.assign(task, typed);
        } else if (kind === 'link' && earlier !== task) {
          apply({ kind, id: task.id, needs: earlier.id });
          task.needs = [...new Set([...task.needs, earlier.id])].sort();
        } else if (kind === 'unlink' && task.needs.includes(earlier.id)) {
          apply({ kind, id: task.id, needs: earlier.id });
          task.needs = task.needs.filter((id) => id !== earlier.id);
        } else if (kind === 'remove' && tasks.length > 1) {
          apply({ kind, id: task.id });
          tasks = tasks.filter((other) => other !== task);
          for (const other of tasks) other.needs = other.needs.filter((id) => id !== task.id);
        }
        expect(modelOf(name, source)).toEqual(tasks);
      }
    }),
    RUNS,
  );
});
