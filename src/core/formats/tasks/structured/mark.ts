import { replace, type Splice } from '../splice';
import { ownWords, type StatusWords, wordOf } from '../status';
import type { ListedStatus } from '../types';
import { isFlag, type StructuredEntry } from './entry';
import type { StructuredFile } from './read';
import type { NewPair, Syntax } from './syntax';
import { type Pair, pairIn, textOf } from './tree';

/** How the file says a task's status. */
export interface Vocabulary {
  status?: Pair;
  flag?: Pair;
  words: StatusWords;
  lacks: ListedStatus[];
}

const TASK_MASTER: StatusWords = { todo: 'pending', running: 'in-progress', done: 'done', skipped: 'cancelled' };

export function vocabularyOf({ entries, root }: StructuredFile): Vocabulary {
  const own = ownWords(entries.map(({ fields }) => textOf(fields.status?.value)));
  const isTaskMaster =
    entries.some(
      ({ value, prefix }) => pairIn(value, ['teststrategy']) || (pairIn(value, ['subtasks']) && prefix !== undefined),
    ) || pairIn(pairIn(root, ['master'])?.value, ['tasks']) !== undefined;
  return {
    status: entries.find(({ fields }) => fields.status)?.fields.status,
    flag: entries.find(({ fields }) => fields.flag && isFlag(fields.flag))?.fields.flag,
    words: isTaskMaster ? { ...TASK_MASTER, ...own } : own,
    lacks: isTaskMaster && !own.failed ? ['failed'] : [],
  };
}

/** Sets a field, or adds it. A task that is a bare string becomes a mapping. */
export function setField(
  syntax: Syntax,
  { value }: StructuredEntry,
  pair: Pair | undefined,
  [key, text]: NewPair,
): Splice {
  if (pair && !pair.inherited) return syntax.setValue(pair, text);
  if (value.kind === 'mapping') return syntax.addPair(value, [pair?.key ?? key, text]);
  const title: NewPair[] = textOf(value) ? [['title', syntax.string(textOf(value), value)]] : [];
  const space = value.start === value.end ? ' ' : '';
  return replace(value, space + syntax.inlineMapping(key === 'title' ? [[key, text]] : [...title, [key, text]]));
}

export function mark(syntax: Syntax, vocabulary: Vocabulary, entry: StructuredEntry, status: ListedStatus): Splice[] {
  const own = entry.fields;
  const done = status === 'done';
  const flag = own.flag && (!own.status || isFlag(own.flag)) ? own.flag : undefined;
  const splices: Splice[] = [];
  const flagModel = flag ?? (own.status || vocabulary.status ? undefined : vocabulary.flag);
  if (flagModel && done !== (entry.status === 'done')) {
    const word = /^(yes|no)$/i.test(textOf(flagModel.value))
      ? syntax.string(done ? 'yes' : 'no').replaceAll('"', syntax.json ? '"' : '')
      : String(done);
    splices.push(setField(syntax, entry, flag, [flagModel.key, word]));
  }
  if (own.status || !flagModel) {
    const model = own.status ?? vocabulary.status;
    const word = syntax.string(vocabulary.words[status] ?? wordOf(status), model?.value);
    splices.push(setField(syntax, entry, own.status, [model?.key ?? 'status', word]));
  }
  return splices;
}
