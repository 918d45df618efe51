// The part of a run that one step needs, which does not grow with the run.
import { loopOf, upstreamOf } from '../flow/flow';
import { wordsOf } from '../proof/commands';
import { commandLineOf, parseAgent } from '../run/agents';
import type { Step } from '../run/events';
import { checksFor } from '../run/routes';
import { permitsOf } from '../run/sandbox';
import type { RunSettings } from '../run/spec';
import { findTask, lineageOf, prerequisitesOf, type RunState } from '../run/state';
import type { Task } from '../run/task';
import { hasChosen } from '../run/work';

export type SentStep = Extract<Step, { kind: 'turn' | 'prove' }>;
export type SlimState = Omit<RunState, 'positions'>;

export function slimState(state: RunState, task: Task, step: SentStep): SlimState {
  const { positions: _, spec, ...rest } = state;
  const resume = step.kind === 'turn' ? step.resume : undefined;
  const others = step.kind === 'turn' ? quotedInPrompt(state, task) : bearingOnChecks(state, task, step.isBaseline);
  const needed = new Set([task, ...others].map(({ key }) => key));
  const repository = spec.repository && { ...spec.repository, root: '', gitDir: undefined };
  return {
    ...rest,
    spec: { ...spec, project: '', repository, notices: [], detectedChecks: [], overrides: {}, presets: undefined },
    settings: settingsFor(state, step),
    tasks: state.tasks.filter(({ key }) => needed.has(key)),
    jobs: resume ? state.jobs.filter(({ conversation }) => conversation === resume) : [],
    permits: [],
    spans: [],
    waits: [],
    pulls: [],
    changes: [],
    warnings: [],
    outages: {},
    trackers: {},
    base: undefined,
    batch: undefined,
    version1: undefined,
  };
}

function quotedInPrompt(state: RunState, task: Task): Task[] {
  const { flow } = state.spec;
  const earlier = loopOf(flow, task.loop).taskFile ? [] : upstreamOf(flow, task.loop);
  return [
    ...prerequisitesOf(state, task),
    ...lineageOf(state, task),
    ...(task.about ?? []).flatMap((key) => findTask(state, key) ?? []),
    ...state.tasks.filter(({ loop }) => earlier.includes(loop)),
  ];
}

/** A check that cannot start is no obstacle if some task is to write its script, or the person has waived that. */
function bearingOnChecks(state: RunState, task: Task, isBaseline = false): Task[] {
  if (isBaseline) return state.tasks;
  const scripts = checksFor(state, task).flatMap(({ command }) =>
    wordsOf(command).filter((word) => word.includes('/')),
  );
  const writers = scripts.flatMap(
    (path) => state.tasks.find(({ title, text }) => `${title}\n${text}`.includes(path.replace(/.*\//, ''))) ?? [],
  );
  return [...writers, ...state.tasks.filter((each) => hasChosen(each, 'go-on')).slice(0, 1)];
}

/** Without what is about the person's computer, and without the command lines of other agents. */
function settingsFor(state: RunState, step: SentStep): RunSettings {
  const name = step.kind === 'turn' ? parseAgent(step.agent) : {};
  const command = name.kind === 'command' || name.kind === 'acp' ? commandLineOf(state.settings, name) : undefined;
  const named = name.profile !== undefined && command !== undefined ? { [name.profile]: command } : {};
  return {
    ...state.settings,
    agentCommand: name.profile === undefined ? command : undefined,
    commandAgents: named,
    acpAgents: named,
    permits: permitsOf(state),
    overridingKeys: undefined,
    sandboxLack: undefined,
    sandboxWrite: undefined,
    copyFiles: undefined,
    host: undefined,
    workersRemote: undefined,
  };
}
