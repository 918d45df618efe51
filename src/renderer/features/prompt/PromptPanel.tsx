import { FileText } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { Loop } from '../../../core/flow/flow';
import { agentPlaceholderOf, runsStages } from '../../../core/flow/source';
import { edit, isReadable, tryEdit, useBuilder } from '../../store/builder';
import { BareSelect } from '../../ui/Field';
import { Empty } from '../../ui/Placeholder';
import { toast } from '../../ui/Toasts';
import { PromptEditor } from './PromptEditor';
import { PromptPreview } from './PromptPreview';

const STAGE_TEXTS = { prompt: 'every try', first_prompt: 'first try only', retry_prompt: 'later tries only' };
const WHOLE_LOOP = 'loop';

/** The prompt of whatever is selected in the builder. */
export function PromptPanel(): ReactNode {
  const { loop: key, stage } = useBuilder((state) => state.selection);
  const loop = useBuilder(({ outline }) => outline.flow.loops.find((each) => each.key === key));
  const canEdit = useBuilder(isReadable);
  if (!loop) return <Empty icon={FileText} title="Select a loop or a stage to write its prompt" />;
  if (!canEdit) return <Empty icon={FileText} title="Mend the YAML first" />;
  return <SelectedPrompt loop={loop} stage={runsStages(loop) ? stage : undefined} />;
}

function SelectedPrompt({ loop, stage }: { loop: Loop; stage?: string }): ReactNode {
  const { draft, outline, target, wanted } = useBuilder();
  const place = JSON.stringify([loop.key, stage]);
  const [choice, setChoice] = useState<{ place: string; field: string; wanted: unknown }>();
  const asked = wanted?.promptLine && wanted !== choice?.wanted ? wanted.field : undefined;
  const field = stage === undefined ? WHOLE_LOOP : (asked ?? (choice?.place === place ? choice.field : 'prompt'));
  const cursor = useMemo(() => (wanted?.promptLine ? { line: wanted.promptLine } : undefined), [wanted]);

  const written = outline.loops[loop.key]?.stages.find(({ name }) => String(name) === stage) ?? {};
  const id = `${place}${field}`;
  const write = (text: string): void => {
    if (field === WHOLE_LOOP || field === 'prompt') {
      edit({ kind: 'prompt', loop: loop.key, stage: field === WHOLE_LOOP ? undefined : stage, text });
      return;
    }
    const refusal = tryEdit([{ kind: 'set', loop: loop.key, stage, key: field, value: text || undefined }], id);
    if (refusal) toast(refusal);
  };

  const heading =
    stage === undefined ? (
      <span className="caption truncate">{loop.name}: for all of its stages</span>
    ) : (
      <BareSelect label="Which prompt" value={field} onChange={(picked) => setChoice({ place, field: picked, wanted })}>
        {Object.entries(STAGE_TEXTS).map(([key, when]) => (
          <option key={key} value={key}>
            {stage}: {when}
            {key !== 'prompt' && !written[key] ? ' (empty)' : ''}
          </option>
        ))}
        <option value={WHOLE_LOOP}>{loop.name}: for all of its stages</option>
      </BareSelect>
    );
  return (
    <PromptEditor
      id={id}
      label="Prompt"
      value={field === WHOLE_LOOP ? loop.prompt : String(written[field] ?? '')}
      onChange={write}
      placeholder={agentPlaceholderOf(loop)}
      wanted={asked ? cursor : undefined}
      heading={heading}
      preview={target && <PromptPreview key={place} project={target.project} draft={draft} loop={loop} stage={stage} />}
    />
  );
}
