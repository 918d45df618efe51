// Every run begins here, whoever asks for it.

import { selectChecks } from '../../core/flow/checks';
import type { Loop } from '../../core/flow/flow';
import { hasSecondOpinion, withSecondOpinions } from '../../core/flow/second-opinion';
import { usesWorkspace } from '../../core/flow/workspace';
import type { ReadOptions } from '../../core/formats/tasks/types';
import { Problem } from '../../core/problem';
import { sendingNotice } from '../../core/remote/placing';
import { fold } from '../../core/run/apply';
import type { Fact, RunEvent } from '../../core/run/events';
import { judgeAll } from '../../core/run/judge';
import { unfitForPulls } from '../../core/run/pulls/refusals';
import type { RunSettings, RunSpec, TaskSpec } from '../../core/run/spec';
import { isActive, type RunState } from '../../core/run/state';
import { Journal } from '../engine/journal';
import { readSkills } from '../engine/prompts/skills';
import { projectHome, readProject } from '../projects/project';
import { amidChanges } from '../system/files';
import { withLock } from '../system/lock';
import { checkoutOfRepository } from '../workspace/places';
import { privateRepository, recordFolder } from '../workspace/private-repository';
import { keepFetched } from '../workspace/pull-branch';
import { runBranchName } from '../workspace/run-branch';
import { baseFound, type FindsBase } from './base';
import { needsOf } from './claims';
import type { Departure } from './departure';
import type { BegunRun, Engine } from './engine';
import type { Opening } from './opening';
import { requireNoGuards, withSandbox } from './settings';
import { RunStore } from './store';

const UNVERIFIED =
  'No checks were found for this project, so the work will be not verified: only the agent will say that it is done.';
const IN_PLACE = 'Agents work in your folder itself, one at a time. No history is kept, and nothing can be undone.';
const NO_OPINION = 'Work in your folder itself gets no second opinion.';
const CLASSIC_IN_PLACE = 'A classic loop works in your folder itself, so its work is not kept apart.';

/** What to do, with which flow and settings. */
export interface RunRequest extends Pick<RunSpec, 'project' | 'title' | 'flow' | 'presets' | 'contender'> {
  items(loop: Loop, spec: RunSpec): TaskSpec[];
  overrides?: Partial<RunSettings>;
  taskOptions?: ReadOptions;
  notices?: string[];
  /** Gives facts to record before anything starts, or refuses the run. */
  prelude?(state: RunState): Fact[];
}

/** A run that has the past of another. */
export interface BranchedRequest {
  past: RunEvent[];
  branching: Extract<Fact, { type: 'run-branched' }>;
  overrides: Partial<RunSettings>;
}

export interface Draft {
  events: RunEvent[];
  state: RunState;
}

export async function startRun(engine: Engine & FindsBase, request: RunRequest | BranchedRequest): Promise<BegunRun> {
  const env = await engine.env;
  let departure: Departure | undefined;
  const settle = async (spec: RunSpec): Promise<RunSettings> => {
    const settings = await engine.dispatcher.settle(spec);
    const { host, deliver } = settings;
    if (!host) return settings;
    departure = { host, deliver: 'past' in request ? 'branch' : deliver };
    return { ...settings, deliver: deliver === 'merge' ? 'branch' : deliver };
  };
  const draft = 'past' in request ? await draftBranch(request, settle) : await draftRun(engine, request, settle);
  const { id } = draft.state.spec;
  const context = { state: draft.state, runFolder: engine.runs(draft.state.spec.project).folderOf(id), env };
  const bases = draft.state.deliver === 'pr' ? [await baseFound(context, engine.findBase)] : [];
  const { events: found, state } = judgeAll(bases, Date.now(), { ...draft, seq: draft.events.length });
  const events = [...draft.events, ...found];
  const { project, repository } = state.spec;
  const open: Opening = async (folder, announce) => {
    const runs = engine.runs(project);
    for (const { commit } of bases) await keepFetched(context, [commit]);
    await withLock(runs.lockFolder, 'beginning', async () => {
      // Another run may be halfway through a delivery. What has changed since the last record then counts as edits.
      if (repository?.gitDir && !('past' in request) && !runs.list().runs.some((run) => isActive(run.status)))
        await amidChanges(() => recordFolder(repository, engine.home, env));
      Journal.create(folder, events);
    });
    const journal = new Journal(folder);
    for (const event of events.slice('past' in request ? request.past.length : 0))
      announce(event, undefined, journal.state);
    return journal;
  };
  const needs = needsOf(state);
  return departure
    ? engine.dispatcher.dispatch(state, departure, needs, open)
    : engine.launch(project, state, needs, open);
}

/** The run as it would begin, unless something would spoil it. Nothing is recorded, and no agent has to be there. */
export async function draftRun(
  engine: Engine,
  request: RunRequest,
  settle = async (spec: RunSpec): Promise<RunSettings> => withSandbox(engine.home, spec, await engine.env),
): Promise<Draft> {
  const spec = await specOf(engine, request);
  const listings = spec.flow.loops.map(
    (loop): Fact => ({ type: 'items-listed', loop: loop.key, items: request.items(loop, spec), removed: [] }),
  );
  const opening = judgeAll([{ type: 'run-started', spec, settings: await settle(spec) }, ...listings], Date.now());
  const rest = judgeAll(request.prelude?.(opening.state) ?? [], Date.now(), { ...opening, seq: opening.events.length });
  return { events: [...opening.events, ...rest.events], state: rest.state };
}

async function draftBranch(
  { past, branching, overrides }: BranchedRequest,
  settle: (spec: RunSpec) => Promise<RunSettings>,
): Promise<Draft> {
  const state = fold(past);
  const spec = { overrides: { ...state.spec.overrides, ...overrides } };
  const settings = await settle({ ...state.spec, ...spec });
  const own = judgeAll([branching, { type: 'run-resumed', settings, spec }], Date.now(), { state, seq: past.length });
  return { events: [...past, ...own.events], state: own.state };
}

async function specOf(
  engine: Engine,
  { project: path, flow, title, overrides = {}, ...request }: RunRequest,
): Promise<RunSpec> {
  const env = await engine.env;
  const project = await readProject(engine.home, path, env);
  const isInPlace = project.lack === 'git' || (overrides.deliver ?? project.settings.deliver) === 'in-place';
  if (project.obstacle && !isInPlace) throw new Problem(project.obstacle);
  if (isInPlace) requireNoGuards(flow, project.lack === 'git' ? 'Install Git.' : 'It cannot be run in place.');

  const checks = overrides.checks ?? project.checks;
  const stages = flow.loops.flatMap((loop) => loop.stages);
  const unread = stages.some((stage) => stage.skills) ? readSkills(project.path).problems : [];
  const lacking = stages
    .flatMap((stage) => (!stage.proposesChecks && stage.check?.run) || [])
    .find((name) => selectChecks(checks, name).length === 0);
  if (lacking && lacking !== 'all')
    throw new Problem(`This project has no "${lacking}" check. Add one, or choose another.`);

  const needsRecord = !isInPlace && usesWorkspace(flow, 'worktree');
  const repository =
    project.repository ??
    (needsRecord ? privateRepository(projectHome(engine.home, project.path), project.path) : undefined);
  // Without Git the project's own setting cannot be changed, and does not count.
  const wanted = overrides.deliver ?? request.presets?.deliver ?? (isInPlace ? 'in-place' : project.settings.deliver);
  const unfit = wanted === 'pr' && unfitForPulls({ flow, repository });
  if (unfit) throw new Problem(`${unfit} Choose another place for the work.`);
  const opinionated = withSecondOpinions(flow, overrides.secondOpinion ?? project.settings.secondOpinion);
  const id = RunStore.newId();
  const isKeptApart = (overrides.deliver ?? project.settings.deliver) === 'branch';
  const aboutPlace = [
    ...(overrides.host ? [sendingNotice(overrides.host)] : []),
    ...(isInPlace && project.lack !== 'git'
      ? [IN_PLACE]
      : needsRecord || project.repository || isInPlace
        ? project.notices
        : []),
    ...(isInPlace && hasSecondOpinion(opinionated) ? [NO_OPINION] : []),
    ...(isKeptApart && usesWorkspace(flow, 'folder') ? [CLASSIC_IN_PLACE] : []),
  ];
  return {
    id,
    project: project.path,
    title,
    flow: isInPlace ? flow : opinionated,
    repository,
    branch: await runBranchName(project.repository && checkoutOfRepository(project.repository, env), id),
    taskOptions: request.taskOptions,
    contender: request.contender,
    notices: [...aboutPlace, ...unread, ...(lacking ? [UNVERIFIED] : []), ...(request.notices ?? [])],
    detectedChecks: project.detectedChecks,
    overrides,
    presets: request.presets,
  };
}
