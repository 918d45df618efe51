import { CircleAlert, Play, Redo2, TriangleAlert, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isUnsaved, problemCount, redo, replaceDraft, select, showPanel, undo, useBuilder } from '../../store/builder';
import { showBuilder, showFlow, showProject } from '../../store/navigation';
import { Button, IconButton, QuietButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { Badge } from '../../ui/Status';
import { toast } from '../../ui/Toasts';
import { RehearseButton } from '../rehearse/RehearseButton';
import { WayBack } from '../run/WayBack';
import { ForAllProjects } from '../templates/ForAllProjects';
import { NewFlowDialog } from '../templates/NewFlowDialog';
import { ImportButton } from '../templates/sharing';
import { useSave } from './useSave';
import { useShortcuts } from './useShortcuts';

function discard(): void {
  replaceDraft(useBuilder.getState().opened.draft);
  toast('The changes were discarded.', 'info', { label: 'Undo', act: undo });
}

function setForAllProjects(isOn: boolean): void {
  replaceDraft({ ...useBuilder.getState().draft, forAllProjects: isOn || undefined });
}

export function BuilderHeader({ project }: { project: string }): ReactNode {
  const name = useBuilder(({ draft }) => draft.name);
  const {
    draft: { kind },
    base,
    run,
  } = useBuilder(({ opened }) => opened);
  const forAllProjects = useBuilder(({ draft }) => draft.forAllProjects ?? false);
  const hasChanges = useBuilder(isUnsaved);
  const canUndo = useBuilder(({ past }) => past.length > 0);
  const canRedo = useBuilder(({ future }) => future.length > 0);
  const save = useSave(project);
  const [isUsing, setUsing] = useState(false);
  useShortcuts(save.run);

  const flow = kind === 'flow' ? base?.name : undefined;
  const isUsable = !hasChanges && base !== undefined && !flow;
  return (
    <header>
      <div className="run-header row">
        {flow ? (
          <WayBack to="Flow" spoken="the flow" onClick={() => showFlow(project, flow)} />
        ) : (
          <WayBack to="Templates" spoken="the templates" onClick={() => showProject(project, 'templates')} />
        )}
        <h1 className="truncate">
          <button type="button" title="Rename" onClick={() => select({}, { field: 'name' })}>
            {name || 'Unnamed'}
          </button>
        </h1>
        <span role="status" aria-label="Save status" className="run-status">
          <Badge tone={hasChanges ? 'attention' : 'neutral'}>{hasChanges ? 'Not saved' : base ? 'Saved' : 'New'}</Badge>
        </span>
        {hasChanges && <QuietButton onClick={discard}>Discard changes</QuietButton>}
        <span className="grow" />
        <ProblemCount />
        <IconButton label="Undo" icon={Undo2} disabled={!canUndo} onClick={undo} />
        <IconButton label="Redo" icon={Redo2} disabled={!canRedo} onClick={redo} />
        {!flow && (
          <ImportButton project={project} onImported={(added) => showBuilder({ project, kind, name: added })} />
        )}
        <RehearseButton />
        {!flow && <ForAllProjects checked={forAllProjects} onChange={setForAllProjects} />}
        {isUsable && (
          <Button variant="primary" icon={Play} onClick={() => setUsing(true)}>
            Use this template
          </Button>
        )}
        <Button variant={isUsable ? undefined : 'primary'} aria-busy={save.busy} onClick={() => save.run()}>
          Save
        </Button>
      </div>
      {run === 'going' && (
        <Notice>
          This flow is running. A prompt that you save applies from the next try. Other changes have to wait.
        </Notice>
      )}
      {save.feedback}
      {isUsing && base && <NewFlowDialog project={project} template={base.name} onClose={() => setUsing(false)} />}
    </header>
  );
}

function ProblemCount(): ReactNode {
  const count = useBuilder(problemCount);
  const hasError = useBuilder(({ problems }) => problems[0]?.severity === 'error');
  if (count === 0) return null;
  return (
    <QuietButton icon={hasError ? CircleAlert : TriangleAlert} onClick={() => showPanel('problems')}>
      {count} {hasError ? 'problem' : 'warning'}
      {count > 1 && 's'}
    </QuietButton>
  );
}
