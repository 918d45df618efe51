/** A flow as the engine runs it: defaults filled in, prompts read, loops in order, paths from the project's folder. */
export interface Flow {
  name: string;
  description: string;
  /** Where its files are, if they are in the project. */
  folder?: string;
  /** Each role is a fallback chain of agents. */
  roles: Record<string, string[]>;
  views: ViewName[];
  /** Rounds beyond this need the person's consent. */
  maxRounds: number;
  /** Lowers the default budget of a try. */
  turnBudgetUsd?: number;
  loops: Loop[];
}

export const VIEW_NAMES = [
  'task-marks',
  'trackers',
  'documents',
  'progress',
  'reflections',
  'prompts',
  'sessions',
  'plan',
  'issues',
  'checkpoints',
  'logs',
  'history',
] as const;
export type ViewName = (typeof VIEW_NAMES)[number];

export interface Loop {
  key: string;
  name: string;
  /** The earlier loops that have to finish before this one starts. */
  fedBy: string[];
  /** As it was when the run began. While `promptFile` exists, that is read afresh for each try. */
  prompt: string;
  promptFile: string;
  tracker?: string;
  taskFile?: string;
  /** What the ids of new tasks begin with, such as STORY. */
  idPrefix: string;
  /** Tells the person what to put in the task file. Only a loop that they are meant to fill has one. */
  input?: string;
  maxAgents: number;
  model?: string;
  /** Its tasks work in worktrees, and nothing that they change lands. */
  scratch: boolean;
  /** The loop to which each finished task is handed on. */
  forward?: string;
  /** The journal stores this and `taskFile` as they are here. `sourceOf` says what they mean. */
  classic?: Classic;
  stages: Stage[];
}

/** A loop whose prompt schedules itself through its tracker. The engine sees one stage, repeated. */
export interface Classic {
  completion: string;
  stageNames: string[];
  /** Text in the prompt that stands for the agent's name. */
  placeholder?: string;
  claudeArgs: string[];
  /** What the file wishes for. It can give up full permissions, but never grant them. */
  skipPermissions?: boolean;
  /** The files that hold its tasks. */
  dataFiles?: string[];
  /** For the last loop: the file of the stories that its tracker has to show as delivered. */
  deliverables?: string[];
}

export interface Stage {
  name: string;
  agent: boolean;
  role?: string;
  prompt: string;
  /** Added to `prompt` on the first try, and on each later one. */
  firstPrompt: string;
  retryPrompt: string;
  /** From this try on, the agent is told to question its approach. */
  escalateAt?: number;
  /** The skills that always load. Others join them by the task's keywords. */
  skills?: string[];
  interactive: boolean;
  /** A later try goes on with the agent's conversation, where the agent can. */
  resume: boolean;
  /** `shows` names a field of the result, whose text the check's output has to contain. */
  check?: { run: string; expect: 'pass' | 'fail'; shows?: string; junit?: string };
  /** Its checks are those that its agent proposes. They become the project's once its work has been delivered. */
  proposesChecks?: boolean;
  /** Another agent writes tests from the task's text, and this stage's checks run them too. */
  secondOpinion?: boolean;
  /** This is the stage in which it does. What it writes is put aside. */
  isOpinion?: boolean;
  /** A string is the question to put. */
  approve: boolean | string;
  commit: boolean;
  commitStyle: 'plain' | 'conventional';
  onFail: string;
  /** Undefined when passing this stage finishes the task. */
  next?: string;
  maxVisits: number;
  onLimit: 'fail' | 'ask';
  /** Any change that the agent makes is reverted, and the try does not count. */
  readOnly: boolean;
  /** The same, for the files that this earlier stage changed. */
  freeze?: string;
  /** What the result has to hold besides its status. */
  fields: Record<string, Field>;
  /** The title of a document that the agent has to write. */
  document?: string;
  /** The headings that the document has to have. */
  sections: string[];
  /** Names the place that the run has reached after each try. A final `_N` is counted up. */
  checkpoint?: string;
  /** The agent offers this many alternatives, and the person picks one. */
  choose?: { min: number; max: number };
  /** New tasks, handed over when this task is finished: to a loop, to a task file that no loop runs, or as a proposal to the person. */
  produces?: {
    loop?: string;
    file?: string;
    proposal?: boolean;
    min: number;
    max: number;
    fields: Record<string, Field>;
  };
  /** A review. Blocking findings become tasks of `loop` or, without one, fail the stage. */
  findings?: { loop?: string; blocking: Severity[] };
}

export interface Field {
  about: string;
  /** `text` is one value, never a list. `git-range` has to name real commits with changes between them. */
  type: 'text' | 'list' | 'git-range';
}

export const SEVERITIES = ['Critical', 'Important', 'Minor'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** The engine compares the workspace before and after each of this stage's tries. */
export function isGuarded(loop: Loop, stage: Stage): boolean {
  return (
    stage.agent &&
    (stage.readOnly || stage.freeze !== undefined || loop.stages.some((each) => each.freeze === stage.name))
  );
}

/** Changes may have to be thrown away, which cannot be done in the person's own folder. */
export function needsWorktree(loop: Loop): boolean {
  return loop.scratch || loop.stages.some((stage) => isGuarded(loop, stage) || stage.proposesChecks);
}

/** Other loops add to this one's tasks. */
export function receivesTasks(flow: Flow, key: string): boolean {
  return flow.loops.some((loop) => deliversTo(loop, key));
}

export function deliversTo({ forward, stages }: Loop, key: string): boolean {
  return forward === key || stages.some((stage) => stage.produces?.loop === key || stage.findings?.loop === key);
}

/** Every loop that has to finish before this one, near or far. */
export function upstreamOf(flow: Flow, key: string): string[] {
  const found = new Set(loopOf(flow, key).fedBy);
  for (const each of found) for (const feeder of loopOf(flow, each).fedBy) found.add(feeder);
  return [...found];
}

export function loopOf(flow: Flow, key: string): Loop {
  const loop = flow.loops.find((each) => each.key === key);
  if (!loop) throw new Error(`The flow has no loop "${key}"`);
  return loop;
}

export function stageOf(flow: Flow, place: { loop: string; stage: string }): Stage {
  const stage = loopOf(flow, place.loop).stages.find((each) => each.name === place.stage);
  if (!stage) throw new Error(`The loop "${place.loop}" has no stage "${place.stage}"`);
  return stage;
}

/** The flow with these values in each of its loops and stages. */
export function tuned(flow: Flow, loop: Partial<Loop>, stage: Partial<Stage>): Flow {
  return {
    ...flow,
    loops: flow.loops.map((each) => ({
      ...each,
      ...loop,
      stages: (loop.stages ?? each.stages).map((one) => ({ ...one, ...stage })),
    })),
  };
}
