import { Download, Upload } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ImportPreview } from '../../../core/api/builder';
import type { TemplateEntry } from '../../../core/api/templates';
import { api } from '../../store/api';
import { Button, IconButton } from '../../ui/Button';
import { Output } from '../../ui/Output';
import { Section } from '../../ui/Page';
import { toast } from '../../ui/Toasts';
import { addedWords, ForAllProjects } from './ForAllProjects';
import { NameDialog } from './NameDialog';

export function ExportButton({ project, template }: { project: string; template: string }): ReactNode {
  const save = async (): Promise<void> => {
    const to = await window.desktop.pickDestination(`${template}.ralph-template.json`);
    if (to === undefined) return;
    await api.builder.export({ project, template, to });
    toast(`${template} was exported as one file.`);
  };
  return <IconButton label={`Export ${template}`} icon={Upload} act={save} />;
}

interface Offer {
  content: string;
  preview: ImportPreview;
  templates: TemplateEntry[];
}

interface ImportProps {
  project: string;
  onImported?: (name: string) => void;
}

export function ImportButton(props: ImportProps): ReactNode {
  const { project } = props;
  const [offer, setOffer] = useState<Offer>();
  const pick = async (): Promise<void> => {
    const { content } = (await window.desktop.pickFile(project)) ?? {};
    if (content === undefined) return;
    const preview = await api.builder.previewImport({ project, content });
    setOffer({ content, preview, templates: await api.templates.list({ project }) });
  };
  return (
    <>
      <Button icon={Download} title="Add a template from a file" act={pick}>
        Import
      </Button>
      {offer && <ImportDialog {...props} offer={offer} onClose={() => setOffer(undefined)} />}
    </>
  );
}

function ImportDialog({
  project,
  offer,
  onImported,
  onClose,
}: ImportProps & { offer: Offer; onClose: () => void }): ReactNode {
  const { content, preview, templates } = offer;
  const { flow, commands, files } = preview;
  const [forAllProjects, setForAllProjects] = useState(false);
  const add = async (name: string): Promise<void> => {
    await api.builder.import({ project, content, name, forAllProjects });
    toast(addedWords(name, forAllProjects));
    onImported?.(name);
  };
  return (
    <NameDialog
      title={`Import ${flow.name}`}
      lead="Its prompts will direct agents on your computer, so import only what you trust. Nothing runs yet."
      action="Import"
      suggestion={preview.name}
      taken={templates.map(({ name }) => name)}
      options={<ForAllProjects checked={forAllProjects} onChange={setForAllProjects} />}
      onSubmit={add}
      onClose={onClose}
    >
      <Section title="Commands that it runs">
        {commands.length ? (
          <Output label="Commands">{commands.join('\n')}</Output>
        ) : (
          <p>None of its own. It can run this project's checks.</p>
        )}
      </Section>
      <Section title="Files">
        <Output label="Its files">
          {files.map(({ path, executable }) => (executable ? `${path} (a program)` : path)).join('\n')}
        </Output>
      </Section>
    </NameDialog>
  );
}
