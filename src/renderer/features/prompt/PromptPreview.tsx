import { skipToken } from '@tanstack/react-query';
import { EyeOff } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { Draft } from '../../../core/builder/draft';
import type { Loop } from '../../../core/flow/flow';
import { findsOwnWork, runsStages } from '../../../core/flow/source';
import { queries, useSteadyQuery } from '../../store/queries';
import { useSettled } from '../../store/useSettled';
import { BareSelect, optionsOf } from '../../ui/Field';
import { Output } from '../../ui/Output';
import { Empty, Failed, Loading } from '../../ui/Placeholder';

const CHARACTERS_PER_TOKEN = 4;

interface PromptPreviewProps {
  project: string;
  draft: Draft;
  loop: Loop;
  /** Shown until the person picks another. */
  stage?: string;
}

export function PromptPreview({ project, draft, loop, stage: given }: PromptPreviewProps): ReactNode {
  const [choice, setChoice] = useState<{ item?: string; stage?: string; visit: number }>({ stage: given, visit: 1 });
  const stages = loop.stages.filter((each) => each.agent);
  const stage = stages.find(({ name }) => name === choice.stage) ?? stages[0];
  const { item, visit } = choice;
  const request = useMemo(
    () => stage && { project, draft, loop: loop.key, stage: stage.name, item, visit },
    [project, draft, loop.key, stage, item, visit],
  );
  const input = useSettled(request) ?? skipToken;
  const { data, error, refetch } = useSteadyQuery(queries.prompts.preview.queryOptions({ input }));
  if (!stage) return <Empty icon={EyeOff} title="No stage of this loop has an agent" />;
  if (error) return <Failed title="There is no preview" message={error.message} onRetry={refetch} />;
  if (!data) return <Loading />;

  const tokens = Math.ceil(data.prompt.length / CHARACTERS_PER_TOKEN / 10) * 10;
  const tries = [...new Set([1, 2, stage.escalateAt ?? 2, visit])];
  const nameOf = (id: string, title: string): string =>
    loop.taskFile ? `${id}: ${title}` : findsOwnWork(loop) ? id : title;
  return (
    <section className="prompt-preview" aria-label="Preview">
      <div className="row">
        <BareSelect
          className="grow"
          label="Task"
          value={data.item}
          onChange={(picked) => setChoice({ ...choice, item: picked })}
        >
          {optionsOf(data.items.map(({ id, title }) => [id, nameOf(id, title)]))}
        </BareSelect>
        {runsStages(loop) && (
          <BareSelect label="Stage" value={stage.name} onChange={(picked) => setChoice({ ...choice, stage: picked })}>
            {optionsOf(stages.map(({ name }) => [name, name]))}
          </BareSelect>
        )}
        <BareSelect label="Try" value={visit} onChange={(picked) => setChoice({ ...choice, visit: Number(picked) })}>
          {optionsOf(tries.map((each) => [each, `Try ${each}`]))}
        </BareSelect>
      </div>
      <Output label="What the agent receives">{data.prompt}</Output>
      <p className="faint truncate">
        About {tokens.toLocaleString('en')} tokens.{runsStages(loop) && ' A run adds what earlier work reports.'}
      </p>
    </section>
  );
}
