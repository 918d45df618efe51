import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../store/api';
import { showFlow } from '../../store/navigation';
import { queries } from '../../store/queries';
import { NameDialog } from './NameDialog';

interface NewFlowDialogProps {
  project: string;
  template: string;
  onClose: () => void;
}

export function NewFlowDialog({ project, template, onClose }: NewFlowDialogProps): ReactNode {
  const flows = useQuery(queries.flows.list.queryOptions({ input: { project } }));
  const create = async (name: string): Promise<void> => {
    showFlow(project, (await api.flows.create({ project, template, name })).name);
  };
  if (!flows.isFetchedAfterMount) return null;
  return (
    <NameDialog
      title={`A new flow from ${template}`}
      lead="A flow is this project's own copy of a template, with your inputs and its results. Nothing runs yet."
      action="Create flow"
      suggestion={template}
      taken={flows.data?.map(({ name }) => name) ?? []}
      onSubmit={create}
      onClose={onClose}
    />
  );
}
