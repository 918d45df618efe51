import { Copy, Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { TemplateEntry } from '../../../core/api/templates';
import { api } from '../../store/api';
import { compose, type How } from '../../store/composer';
import { useLiveQuery } from '../../store/flowChanges';
import { showBuilder } from '../../store/navigation';
import { queries } from '../../store/queries';
import { Button, IconButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { Failed, Loading } from '../../ui/Placeholder';
import { Badge } from '../../ui/Status';
import { toast } from '../../ui/Toasts';
import { FlowPicture } from '../graph/FlowPicture';
import { addedWords, ForAllProjects } from './ForAllProjects';
import { NameDialog } from './NameDialog';
import { NewFlowDialog } from './NewFlowDialog';
import { ExportButton } from './sharing';
import { offerUndo } from './trash';
import './TemplateGallery.css';

/** The templates that the composer runs directly, without a flow. */
const WAYS: Record<string, How> = {
  'verified-task': 'verify',
  'plan-develop-review': 'workflow',
  'task-graph': 'task-file',
};

export function TemplateGallery({ project }: { project: string }): ReactNode {
  const { data, error, refetch } = useLiveQuery(queries.templates.list.queryOptions({ input: { project } }));
  if (error) return <Failed title="The templates could not be read" message={error.message} onRetry={refetch} />;
  if (!data) return <Loading />;
  const builtIn = data.filter(({ type }) => type === 'built-in');
  return (
    <ul className="templates">
      {[...data.filter(({ type }) => type === 'custom'), ...builtIn].map((template) => (
        <TemplateCard
          key={`${template.type}/${template.name}`}
          project={project}
          template={template}
          all={data}
          onChange={refetch}
        />
      ))}
    </ul>
  );
}

interface TemplateCardProps {
  project: string;
  template: TemplateEntry;
  all: TemplateEntry[];
  onChange: () => void;
}

function TemplateCard({
  project,
  template: { name, type, forAllProjects, overrides, flow, problem },
  all,
  onChange,
}: TemplateCardProps): ReactNode {
  const [naming, setNaming] = useState<'flow' | 'clone'>();
  const [isCopyForAll, setCopyForAll] = useState(false);
  const close = (): void => setNaming(undefined);
  const isBuiltIn = type === 'built-in';
  const reserved = all.filter((each) => each.type === 'built-in').map((each) => each.name);

  const use = (): void => {
    const how = isBuiltIn && WAYS[name];
    if (how) compose(project, how);
    else setNaming('flow');
  };
  const clone = async (copy: string): Promise<void> => {
    await api.templates.clone({ project, template: name, name: copy, forAllProjects: isCopyForAll });
    toast(addedWords(copy, isCopyForAll));
    onChange();
  };
  const remove = async (): Promise<void> => {
    offerUndo(project, await api.templates.delete({ project, template: name }));
    onChange();
  };

  return (
    <li className="template card column" aria-label={name}>
      {flow && <FlowPicture flow={flow} />}
      <div className="stack">
        <div className="row">
          <h2 className="truncate" title={name}>
            {name}
          </h2>
          {forAllProjects && <Badge tone="info">All projects</Badge>}
        </div>
        <div className="grow">
          {problem ? <Notice tone="bad">{problem}</Notice> : <p className="soft prose">{flow?.description}</p>}
          {overrides && (
            <p className="faint">In this project it takes the place of the template of this name for all projects.</p>
          )}
        </div>
        <div className="row">
          <Badge tone={isBuiltIn ? 'neutral' : 'info'}>{isBuiltIn ? 'Built in' : 'Custom'}</Badge>
          <span className="grow" />
          {isBuiltIn ? (
            <Button variant="ghost" icon={Copy} aria-label={`Clone ${name}`} onClick={() => setNaming('clone')}>
              Clone
            </Button>
          ) : (
            <>
              <IconButton label={`Delete ${name}`} icon={Trash2} act={remove} />
              {flow && <ExportButton project={project} template={name} />}
              <Button
                variant="ghost"
                icon={Pencil}
                aria-label={`Edit ${name}`}
                onClick={() => showBuilder({ project, kind: 'template', name })}
              >
                Edit
              </Button>
            </>
          )}
          <Button aria-label={`Use ${name}`} disabled={!flow} onClick={use}>
            Use
          </Button>
        </div>
      </div>
      {naming === 'flow' && <NewFlowDialog project={project} template={name} onClose={close} />}
      {naming === 'clone' && (
        <NameDialog
          title={`Clone ${name}`}
          lead="The copy is yours to change."
          action="Clone"
          suggestion={`my-${name}`}
          taken={all.map((each) => each.name)}
          reserved={reserved}
          options={<ForAllProjects checked={isCopyForAll} onChange={setCopyForAll} />}
          onSubmit={clone}
          onClose={close}
        />
      )}
    </li>
  );
}
