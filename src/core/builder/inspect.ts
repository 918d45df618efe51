import type { Flow } from '../flow/flow';
import { nameProblem } from '../flow/names';
import { uncheckedFlow } from '../flow/resolve';
import { agentPlaceholderOf, runsStages } from '../flow/source';
import { type Fault, faultsOf } from '../flow/validate';
import { isMapping } from '../formats/mappings';
import { lineOf, parseYaml, type YamlPath } from '../formats/yaml';
import type { Draft, DraftProblem, FlowOutline, Inspection, Place } from './draft';
import { pathsOf } from './folders';
import { readLeniently } from './lenient';
import { variableProblems } from './prompt-problems';
import { loopsOf, stageName, stagesOf, stageValues } from './values';

type Found = Fault & Pick<DraftProblem, 'promptLine'>;

/** The flow to draw, and all that is wrong with it. Never throws. What it gives must not be changed. */
export function inspect(draft: Draft): Inspection {
  const parsed = parseYaml(draft.yaml);
  const { data, broken } = parsed;
  if (!isMapping(data)) {
    const message = `This is not valid YAML. ${broken?.cause.replace(/\.?$/, '.') ?? 'It has to be a list of settings, such as "name: ...".'}`;
    return { problems: [{ severity: 'error', line: broken?.line ?? 1, message }] };
  }

  const { file, faults } = readLeniently(data);
  const unchecked = uncheckedFlow(file, { readPrompt: () => '' });
  const flow = {
    ...unchecked,
    name: draft.name,
    loops: unchecked.loops.map((loop) => ({ ...loop, prompt: draft.loops[loop.key]?.prompt ?? '' })),
  };
  const loops = loopsOf(data).map(([key, values]) => [key, { values, stages: stagesOf(values).map(stageValues) }]);
  const outline: FlowOutline = { flow, values: data, loops: Object.fromEntries(loops) };

  const found: Found[] = [
    ...faults,
    ...faultsOf(flow, file, 'name'),
    ...strayPaths(outline),
    ...emptyPrompts(outline),
    ...promptFaults(flow, outline),
  ];
  const badName = nameProblem(draft.name);
  // A folder that was named by hand may keep its name. Saving refuses only a new name of this kind.
  if (badName && draft.name) found.push({ severity: 'warning', path: ['name'], message: badName });
  const problems = found.map(
    ({ path, ...rest }): DraftProblem => ({ ...rest, ...placeOf(outline, path), line: lineOf(parsed, path) }),
  );
  return { outline, problems: problems.sort((a, b) => a.severity.localeCompare(b.severity)) };
}

function placeOf({ loops }: FlowOutline, path: YamlPath): Place & { field?: string } {
  const [top, loop, field, index, stageField] = path.map(String);
  if (top !== 'loops' || loop === undefined) return { field: top };
  if (field !== 'stages' || index === undefined) return { loop, field };
  return { loop, stage: stageName(loops[loop]?.stages[Number(index)]), field: stageField };
}

function strayPaths({ loops }: FlowOutline): Found[] {
  return Object.entries(loops).flatMap(([key, { values }]) =>
    pathsOf(values)
      .filter(({ path }) => /^([/\\]|[a-z]:|(\.[/\\])*\.\.([/\\]|$))/i.test(path))
      .map(({ field, path }) => ({
        severity: 'error',
        path: ['loops', key, field],
        message: `${path} lies outside the flow's folder.`,
      })),
  );
}

/** A stage needs no words of its own while its loop has some, unless it is written with empty ones. */
function emptyPrompts({ flow, loops }: FlowOutline): Found[] {
  const isBlank = (text: unknown): boolean => !String(text ?? '').trim();
  const warning = (path: YamlPath, message: string): Found => ({ severity: 'warning', path, message, promptLine: 1 });
  return flow.loops.flatMap((loop) => {
    const { key, name, prompt } = loop;
    const own = isBlank(prompt) && loop.stages.some(({ agent }) => agent);
    const stages = runsStages(loop) ? (loops[key]?.stages ?? []) : [];
    return [
      ...(own
        ? [warning(['loops', key, 'prompt'], `The prompt of ${name} is empty. Say what its agent should do.`)]
        : []),
      ...stages.flatMap((stage, at) => {
        const isMute = stage.agent !== false && [stage.prompt, stage.first_prompt].every(isBlank);
        if (!isMute || !(own || 'prompt' in stage)) return [];
        const message = `The prompt of the stage ${stageName(stage)} is empty. Say what its agent should do.`;
        return warning(['loops', key, 'stages', at, 'prompt'], message);
      }),
    ];
  });
}

function promptFaults(flow: Flow, { loops }: FlowOutline): Found[] {
  return flow.loops.flatMap((loop) => {
    const { key, prompt } = loop;
    const texts: [path: YamlPath, text: unknown][] = [
      [['prompt'], prompt],
      ...(loops[key]?.stages ?? []).flatMap((stage, at) =>
        Object.entries(stage).flatMap(([field, text]): [YamlPath, unknown][] =>
          field.endsWith('prompt') ? [[['stages', at, field], text]] : [],
        ),
      ),
    ];
    return texts.flatMap(([path, text]) =>
      variableProblems(String(text), agentPlaceholderOf(loop)).map(({ start, message }) => ({
        severity: 'warning' as const,
        path: ['loops', key, ...path],
        message,
        promptLine: String(text).slice(0, start).split('\n').length,
      })),
    );
  });
}
