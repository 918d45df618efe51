import fc from 'fast-check';
import type { Draft, Edit } from '../../src/core/builder/draft';
import { inspect } from '../../src/core/builder/inspect';

const NAMES = ['Plan', 'Fix it', 'plan', 'Überprüfen', 'a: b # c', '7', 'true', 'x/../y'];
const TEXTS = [
  'Do it.',
  'Two\nlines\n',
  ' indented\n  # not a comment',
  'a: [b, "c"\n\n',
  "it's {{TASK}}\n\n\ttab",
  '',
];
const SETTINGS = {
  check: { run: 'tests', expect: 'fail' },
  max_visits: 3,
  commit: true,
  role: 'no',
  sections: ['A, B'],
};

/** Numbers that `editFrom` turns into an edit that fits whatever the draft has become. */
export const dice = fc.array(fc.noBias(fc.nat(9999)), { minLength: 6, maxLength: 6 });

export function editFrom(draft: Draft, [kind, a, b, c, d, e]: number[]): Edit {
  const pick = <T>(list: T[], roll: number) => list[roll % list.length];
  const { loops } = inspect(draft).outline;
  const [keys, name] = [Object.keys(loops), pick(NAMES, d)];
  const [loop, other] = [pick(keys, a), pick(keys, b)];
  if (!loop) return { kind: 'add-loop', name };
  const stages = loops[loop].stages.map((each) => String(each.name));
  const [stage, index, text] = [pick(stages, c), e % 4, pick(TEXTS, e)];
  const [key, value] = pick(Object.entries(SETTINGS), d);
  const ofLoops: Edit[] = [
    { kind: 'add-loop', name, after: e % 2 ? loop : undefined, prompt: text },
    { kind: 'insert-loop', name, from: loop, to: other },
    { kind: 'link', from: loop, to: other, waitOnly: e % 4 === 0 },
    { kind: 'unlink', from: loop, to: other },
    { kind: 'duplicate', loop },
    { kind: 'move', loop, index },
    { kind: 'rename', loop, name },
    { kind: 'prompt', loop, text },
    { kind: 'set', loop, key: 'multi_agent', value: e % 3 ? { enabled: true, max_agents: index + 1 } : undefined },
    { kind: 'set', key: 'description', value: text || undefined },
    { kind: 'add-stage', loop, index, values: { name, prompt: text } },
    ...(keys.length > 1 ? [{ kind: 'delete', loop } as const] : []),
  ];
  const ofStages: Edit[] = [
    { kind: 'duplicate', loop, stage },
    { kind: 'move', loop, stage, index },
    { kind: 'rename', loop, stage, name: stages.includes(name) ? stage : name },
    { kind: 'prompt', loop, stage, text },
    { kind: 'set', loop, stage, key, value: e % 3 ? value : undefined },
    { kind: 'set', loop, stage, key: e % 2 ? 'on_fail' : 'freeze', value: pick(stages, b) },
  ];
  const ofSpareStages: Edit[] = [
    { kind: 'delete', loop, stage },
    { kind: 'move', loop, stage, into: other, index },
  ];
  return pick([...ofLoops, ...(stage ? ofStages : []), ...(stages.length > 1 ? ofSpareStages : [])], kind);
}
