// Another agent writes tests from a task's text. It does so first, so there is no change yet that it could see.
import type { Flow, Loop, Stage } from './flow';
import { resolveStage } from './resolve';
import { stageEntry } from './schema';
import { runsStages } from './source';

const NAME = 'second-opinion';

const PROMPT = `Another agent will carry out the task below. You write the tests that tell whether it really has. It will not see them beforehand.

Read the project, then add tests that its own test command will find and run. Put them in new files if you can. Test what the task asks for through names that the task or the existing code gives, and invent none. Choose other inputs than the existing tests use, and include the edges, so that code which only fits the visible examples fails.

Do not carry out the task, and change nothing but tests. Your tests are expected to fail for now. If the task cannot be tested from its text, write none and say so.`;

/** `isForAll`: the person has switched it on, for each stage that has to pass checks and does not say otherwise. */
export function withSecondOpinions(flow: Flow, isForAll: boolean): Flow {
  return { ...flow, loops: flow.loops.map((loop) => withSecondOpinion(loop, isForAll)) };
}

/** For a run that goes on with an edited flow. Its tasks are past that stage or at it, so no loop gains or loses one. */
export function withOpinionsOf(earlier: Flow, flow: Flow): Flow {
  const loops = flow.loops.map((loop) => {
    const [first, ...rest] = earlier.loops.find(({ key }) => key === loop.key)?.stages ?? [];
    const asBefore = (stage: Stage): Stage => ({
      ...stage,
      secondOpinion: rest.find(({ name }) => name === stage.name)?.secondOpinion,
    });
    return first?.isOpinion ? { ...loop, stages: [first, ...loop.stages.map(asBefore)] } : loop;
  });
  return { ...flow, loops };
}

export function hasSecondOpinion({ loops }: Flow): boolean {
  return loops.some(({ stages }) => stages.some((stage) => stage.isOpinion));
}

function withSecondOpinion(loop: Loop, isForAll: boolean): Loop {
  const isWanted = loop.stages.some(
    ({ check, secondOpinion, proposesChecks }) =>
      check?.expect === 'pass' && !proposesChecks && (secondOpinion ?? isForAll),
  );
  if (!isWanted || !runsStages(loop) || loop.scratch || loop.stages.some(({ name }) => name === NAME)) return loop;
  const stage = resolveStage(stageEntry({ name: NAME, role: NAME, prompt: PROMPT }), loop.stages[0]?.name, String);
  const stages = loop.stages.map((each) => ({ ...each, secondOpinion: each.secondOpinion ?? isForAll }));
  return { ...loop, stages: [{ ...stage, isOpinion: true }, ...stages] };
}
