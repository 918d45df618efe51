import { Copy, Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { FlowOutline } from '../../../../core/builder/draft';
import { runsStages } from '../../../../core/flow/source';
import { isReadable, select, useBuilder } from '../../../store/builder';
import { positionOf, type Selection } from '../../../store/selection';
import { IconButton } from '../../../ui/Button';
import { Notice } from '../../../ui/Notice';
import { deleteSelection, duplicateSelection, focusCanvas } from '../canvas/actions';
import { SEVERITY_LOOKS } from '../Problems';
import { Subject } from './controls';
import { FlowSettings } from './FlowSettings';
import { LinkSettings } from './LinkSettings';
import { LoopSettings, NameSetting } from './LoopSettings';
import { StageSettings } from './StageSettings';
import './Inspector.css';

/** Keys that share another key's control. */
const CONTROL_OF: Record<string, string> = { fed_by: 'feeds', order: 'feeds' };

function settingsOf({ flow }: FlowOutline, selection: Selection): { title: string; settings: ReactNode } {
  const loop = flow.loops.find(({ key }) => key === selection.loop);
  const from = flow.loops.find(({ key }) => key === selection.from);
  if (!loop) return { title: 'Flow', settings: <FlowSettings flow={flow} /> };
  if (from) return { title: 'Link', settings: <LinkSettings from={from} to={loop} /> };
  if (selection.stage === undefined) return { title: 'Loop', settings: <LoopSettings flow={flow} loop={loop} /> };
  const stage = runsStages(loop) ? loop.stages.find(({ name }) => name === selection.stage) : undefined;
  const nameOnly = (
    <>
      <NameSetting value={selection.stage} />
      <p className="faint">In a classic loop a stage is only a name: the prompt moves from one to the next.</p>
    </>
  );
  return {
    title: `Stage of ${loop.name}`,
    settings: stage ? <StageSettings flow={flow} loop={loop} stage={stage} /> : nameOnly,
  };
}

function goToField(form: HTMLElement, field: string): void {
  const control =
    form.querySelector<HTMLElement>(`[data-field="${CSS.escape(CONTROL_OF[field] ?? field)}"]`) ??
    form.querySelector('input');
  control?.closest('details')?.setAttribute('open', '');
  control?.focus();
  if (control instanceof HTMLInputElement) control.select();
}

export function Inspector(): ReactNode {
  const outline = useBuilder((state) => state.outline);
  const selection = useBuilder((state) => state.selection);
  const wanted = useBuilder((state) => state.wanted);
  const isLocked = !useBuilder(isReadable);
  const { loop, stage, from } = selection;
  const problems = useBuilder((state) => state.problems).filter(
    (each) => each.loop === loop && each.stage === stage && !from,
  );
  const form = useRef<HTMLFieldSetElement>(null);
  useEffect(() => {
    if (form.current && wanted?.field && !wanted.promptLine) goToField(form.current, wanted.field);
  }, [wanted]);

  const at = positionOf(outline, selection);
  const own = loop === undefined ? outline : outline.loops[loop];
  const values = (stage === undefined ? own?.values : outline.loops[loop ?? '']?.stages[at.stage]) ?? {};
  // An error is shown at its field, where it has one.
  const remark = problems.find(({ severity, field }) => severity === 'warning' || !field || field === 'stages');
  const { title, settings } = settingsOf(outline, selection);
  return (
    <section
      className="builder-inspector card"
      aria-label="Inspector"
      onKeyDown={({ key }) => key === 'Escape' && focusCanvas()}
    >
      <div className="row">
        {loop !== undefined && (
          <button type="button" className="builder-crumb faint" onClick={() => select({})}>
            Flow
          </button>
        )}
        <h2 className="truncate">{title}</h2>
        <span className="grow" />
        {loop !== undefined && !from && (
          <IconButton label="Duplicate" icon={Copy} disabled={isLocked} onClick={duplicateSelection} />
        )}
        {loop !== undefined && (
          <IconButton
            label={from ? 'Disconnect' : 'Delete'}
            icon={Trash2}
            disabled={isLocked}
            onClick={deleteSelection}
          />
        )}
      </div>
      {/* By position, so that the form stays while what it shows is renamed. */}
      <fieldset
        key={`${at.loop}/${at.stage}/${from}`}
        ref={form}
        className="stack"
        disabled={isLocked}
        inert={isLocked}
        data-builder-part
      >
        <Subject value={{ place: { loop, stage }, values, problems }}>{settings}</Subject>
      </fieldset>
      {remark && <Notice tone={SEVERITY_LOOKS[remark.severity].tone}>{remark.message}</Notice>}
    </section>
  );
}
