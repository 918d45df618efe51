import type { YamlPath } from '../formats/yaml';
import { Problem } from '../problem';
import { type Flow, type Loop, receivesTasks, type Stage } from './flow';
import type { FlowFile } from './schema';
import { findsOwnWork, runsStages } from './source';

export interface Fault {
  /** A flow with an error is refused. One with a warning runs, though hardly as it was meant to. */
  severity: 'error' | 'warning';
  /** The entry of `ralphflow.yaml` that is at fault. */
  path: YamlPath;
  message: string;
}

/** A fault as far as its loop or stage knows it: the words go on from "The loop X". */
type Finding = [severity: Fault['severity'], path: YamlPath, words: string];

export class FlowProblem extends Problem {
  readonly path: YamlPath;

  constructor({ path, message }: Fault) {
    super(message);
    this.path = path;
  }
}

/** Everything in a flow that does not fit together. `title` is what a loop is called in the messages. */
export function faultsOf(flow: Flow, file: FlowFile, title: 'key' | 'name' = 'key'): Fault[] {
  return flow.loops.flatMap((loop) => {
    const ofStages = (runsStages(loop) ? loop.stages : []).flatMap((stage, at) =>
      [...findingsOfStage(loop, stage)].map(
        ([severity, path, words]): Finding => [severity, ['stages', at, ...path], words],
      ),
    );
    return [
      ...findingsOfLinks(flow, file, loop, title),
      ...findingsOfLoop(flow, loop),
      ...ofStages,
      ...findingsOfRoutes(loop),
    ].map(([severity, path, words]) => ({
      severity,
      path: ['loops', loop.key, ...path],
      message: `The loop "${loop[title]}" ${words}.`,
    }));
  });
}

function* findingsOfLinks(flow: Flow, file: FlowFile, loop: Loop, title: 'key' | 'name'): Generator<Finding> {
  const { feeds = [], fed_by = [] } = file.loops[loop.key] ?? {};
  const links: { path: YamlPath; key?: string; handsTasks?: true }[] = [
    ...feeds.map((key) => ({ path: ['feeds'], key })),
    ...fed_by.map((key) => ({ path: ['fed_by'], key })),
    { path: ['forward'], key: loop.forward, handsTasks: true },
    ...loop.stages.flatMap((stage, at) =>
      (['produces', 'findings'] as const).map((field) => ({
        path: ['stages', at, field],
        key: stage[field]?.loop,
        handsTasks: true as const,
      })),
    ),
  ];
  for (const { path, key, handsTasks } of links) {
    if (key === undefined) continue;
    const other = flow.loops.find((each) => each.key === key);
    if (!other) yield ['error', path, `is connected to "${key}", which does not exist`];
    else if (handsTasks && !other.taskFile)
      yield ['error', path, `hands tasks to "${other[title]}", which has no task file as its "items"`];
  }
}

function* findingsOfLoop(flow: Flow, loop: Loop): Generator<Finding> {
  if (findsOwnWork(loop) && !loop.tracker) yield ['error', ['items'], 'needs either "items" or a "tracker"'];
  if (loop.stages.length === 0) yield ['error', ['stages'], 'has no stages'];
  if (loop.taskFile && !loop.input && !receivesTasks(flow, loop.key)) {
    yield ['warning', ['items'], 'has no source of tasks. Connect another loop to it, or let it ask you for them'];
  }
  const onward = reachable(loop.forward, (key) => [flow.loops.find((each) => each.key === key)?.forward]);
  if (onward.has(loop.key)) {
    yield ['warning', ['forward'], 'gets back every task that it hands on, so they circle until the limit of rounds'];
  }
}

function* findingsOfStage({ stages }: Loop, stage: Stage): Generator<Finding> {
  const has = `has a stage "${stage.name}"`;
  if (stages.find(({ name }) => name === stage.name) !== stage)
    yield ['error', ['name'], `has two stages "${stage.name}"`];
  for (const [field, target] of Object.entries({ on_fail: stage.onFail, next: stage.next, freeze: stage.freeze })) {
    if (target !== undefined && !stages.some(({ name }) => name === target))
      yield ['error', [field], `${has} that refers to "${target}", which does not exist`];
  }
  if (stage.check?.shows && !(stage.check.shows in stage.fields)) {
    yield [
      'error',
      ['check'],
      `${has} whose check looks for the field "${stage.check.shows}", which the stage does not ask for`,
    ];
  }
  const isPutToPerson = stage.agent && stage.check?.run === 'all' && stage.check.expect === 'pass' && stage.approve;
  if (stage.proposesChecks && !isPutToPerson)
    yield [
      'error',
      ['proposes_checks'],
      `${has} that proposes checks, which needs an agent, "check: all" and "approve"`,
    ];
  const asksAgent =
    stage.document || stage.choose || stage.produces || stage.findings || Object.keys(stage.fields).length > 0;
  if (asksAgent && !stage.agent) yield ['error', ['agent'], `${has} that asks for a result but has no agent`];
}

function* findingsOfRoutes({ stages }: Loop): Generator<Finding> {
  const byName = new Map(stages.map((stage) => [stage.name, stage]));
  const leadsNowhere = stages.some(({ next }) => next !== undefined && !byName.has(next));
  if (stages.length === 0 || byName.size < stages.length || leadsNowhere) return;
  const reached = reachable(stages[0]?.name, (name) => [byName.get(name)?.next, byName.get(name)?.onFail]);
  const lastReached = stages.findLastIndex(({ name }) => reached.has(name));
  if (stages.every(({ name, next }) => next || !reached.has(name))) {
    const path = ['stages', lastReached, 'next'];
    if (stages.every(({ next }) => next)) yield ['error', path, 'has no stage that finishes it'];
    else yield ['warning', path, 'has no way to finish: no route leads to its last stage'];
    return;
  }
  for (const [at, { name, next }] of stages.entries()) {
    const leadsBack = next !== undefined && stages.findIndex((each) => each.name === next) <= at;
    if (!reached.has(name)) yield ['warning', ['stages', at], `has a stage "${name}" that no route leads to`];
    else if (leadsBack && reachable(next, (each) => [byName.get(each)?.next]).has(name))
      yield [
        'warning',
        ['stages', at, 'next'],
        `goes round in a circle through "${name}" for as long as its stages pass`,
      ];
  }
}

function reachable(start: string | undefined, onward: (from: string) => (string | undefined)[]): Set<string> {
  const found = new Set(start === undefined ? [] : [start]);
  for (const each of found) for (const next of onward(each)) if (next !== undefined) found.add(next);
  return found;
}
