import type { Classic, Flow, Loop, Stage } from './flow';
import { type FlowFile, type LoopEntry, type StageEntry, stageEntry } from './schema';
import { FlowProblem, faultsOf } from './validate';

const CLASSIC_TRIES = 30;

export interface FlowSource {
  /** The flow's folder in the project. A template has none. */
  folder?: string;
  readPrompt(path: string): string;
}

/** Turns a `ralphflow.yaml` into a runnable flow, refusing one that could not finish. */
export function resolveFlow(file: FlowFile, source: FlowSource): Flow {
  const flow = uncheckedFlow(file, source);
  const fault = faultsOf(flow, file).find(({ severity }) => severity === 'error');
  if (fault) throw new FlowProblem(fault);
  return flow;
}

/** Its routes and links may lead nowhere. */
export function uncheckedFlow(file: FlowFile, { folder, readPrompt }: FlowSource): Flow {
  const entries = Object.entries(file.loops).sort(([, a], [, b]) => a.order - b.order);
  const isLinked = !file.ordered || entries.some(([, entry]) => entry.feeds?.length || entry.fed_by?.length);
  const place = (path: string): string => [folder, path.replace(/^\.\//, '')].filter(Boolean).join('/');
  const stories = file.entities?.STORY?.data_file;

  const loops = entries.map(([key, entry], position): Loop => {
    // A link back to an earlier loop is how a round starts. Nothing waits for it.
    const earlier = entries.slice(0, position);
    const feeders = isLinked
      ? earlier.filter(([other, feeder]) => targetsOf(feeder).includes(key) || entry.fed_by?.includes(other))
      : earlier.slice(-1);
    const stages = entry.items
      ? entry.stages
      : [stageEntry({ name: 'iteration', interactive: true, max_visits: CLASSIC_TRIES })];
    return {
      key,
      name: entry.name ?? key,
      fedBy: feeders.map(([other]) => other),
      prompt: readPrompt(entry.prompt),
      promptFile: place(entry.prompt),
      tracker: entry.tracker && place(entry.tracker),
      taskFile: entry.items && entry.items !== 'once' ? place(entry.items) : undefined,
      idPrefix: entry.id_prefix,
      input: entry.input,
      maxAgents: entry.multi_agent?.enabled ? entry.multi_agent.max_agents : 1,
      model: entry.model || undefined,
      scratch: entry.scratch,
      forward: entry.forward,
      classic: entry.items
        ? undefined
        : {
            ...classicOf(entry),
            dataFiles: dataFilesOf(file, entry).map(place),
            deliverables: stories && position === entries.length - 1 ? [place(stories)] : undefined,
          },
      stages: stages.map((stage, at) => resolveStage(stage, stages[at + 1]?.name, place)),
    };
  });
  const { name, description, roles, views, max_rounds: maxRounds, turn_budget: turnBudgetUsd } = file;
  return { name, description, folder, roles, views, maxRounds, turnBudgetUsd, loops };
}

function targetsOf({ feeds = [], forward, stages }: LoopEntry): string[] {
  return [...feeds, forward, ...stages.flatMap((stage) => [stage.produces?.loop, stage.findings?.loop])].filter(
    (key) => key !== undefined,
  );
}

/** Those that it names, and those of the flow's entities that lie beside its tracker. */
function dataFilesOf({ entities = {} }: FlowFile, { data_files, tracker = '' }: LoopEntry): string[] {
  const folderOf = (path: string): string => path.replace(/^\.\/|[^/]*$/g, '');
  const ofEntities = Object.values(entities).flatMap(({ data_file }) => data_file ?? []);
  return [...new Set([...data_files, ...ofEntities.filter((path) => folderOf(path) === folderOf(tracker))])];
}

function classicOf({ completion = '', stages, multi_agent, claude_args, skip_permissions }: LoopEntry): Classic {
  return {
    completion,
    stageNames: stages.map((stage) => stage.name),
    placeholder: multi_agent?.agent_placeholder,
    claudeArgs: claude_args,
    skipPermissions: skip_permissions,
  };
}

export function resolveStage(entry: StageEntry, following: string | undefined, place: (path: string) => string): Stage {
  const {
    on_fail,
    max_visits,
    on_limit,
    read_only,
    commit_style,
    first_prompt,
    retry_prompt,
    escalate_at,
    second_opinion,
    proposes_checks,
    next = following,
    produces,
    ...rest
  } = entry;
  return {
    ...rest,
    onFail: on_fail ?? entry.name,
    next: next === 'end' ? undefined : next,
    maxVisits: max_visits,
    onLimit: on_limit,
    readOnly: read_only,
    commitStyle: commit_style,
    firstPrompt: first_prompt,
    retryPrompt: retry_prompt,
    escalateAt: escalate_at,
    secondOpinion: second_opinion,
    proposesChecks: proposes_checks,
    produces: produces && { ...produces, file: produces.file && place(produces.file) },
  };
}
