import { FileText, Maximize2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { taskLabel } from '../../../../core/run/activity';
import type { Document } from '../../../../core/run/events';
import type { RunState } from '../../../../core/run/state';
import type { Task } from '../../../../core/run/task';
import { QuietButton } from '../../../ui/Button';
import { Few } from '../../../ui/Few';
import { Markdown } from '../../../ui/Markdown';
import { Section } from '../../../ui/Page';
import { Scroller } from '../../../ui/Scroller';
import { useRunContext } from '../context';
import { DocumentDialog } from './DocumentDialog';
import './Documents.css';

const PREVIEW_CHARACTERS = 20_000;

interface Written {
  key: string;
  task: Task;
  document: Document;
}

/** The latest version of each task's documents, the last loop's first: that is what the run was for. */
export function documentsOf({ tasks, spec }: RunState): Written[] {
  const latest = new Map<string, Written>();
  for (const loop of spec.flow.loops.toReversed()) {
    for (const task of tasks.filter((each) => each.loop === loop.key).reverse()) {
      for (const { document } of task.notes) {
        const key = `${task.key}/${document?.title}`;
        if (document) latest.set(key, { key, task, document });
      }
    }
  }
  return [...latest.values()];
}

/** The run's main document, then a line for each of the others. */
export function Documents(): ReactNode {
  const [main, ...others] = documentsOf(useRunContext().state);
  if (!main) return null;
  return (
    <Section title="Documents">
      <DocumentPreview document={main.document} />
      <Few rows={others}>
        {({ key, task, document }) => <DocumentLine key={key} document={document} about={taskLabel(task)} />}
      </Few>
    </Section>
  );
}

interface DocumentPreviewProps {
  document: Document;
  /** All of it is shown, however long. */
  isWhole?: boolean;
  /** Go below the text when it is read at full size. */
  children?: ReactNode;
}

export function DocumentPreview({ document, isWhole, children }: DocumentPreviewProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { title, text } = document;
  return (
    <div className="document-preview framed">
      <div className="row">
        <FileText />
        <strong className="grow truncate">{title}</strong>
        <QuietButton icon={Maximize2} onClick={() => setOpen(true)}>
          Read at full size
        </QuietButton>
      </div>
      <Scroller label={title} className={isWhole ? 'document-whole' : 'document-preview-text'}>
        <Markdown>
          {!isWhole && text.length > PREVIEW_CHARACTERS ? `${text.slice(0, PREVIEW_CHARACTERS)}…` : text}
        </Markdown>
      </Scroller>
      {isOpen && (
        <DocumentDialog document={document} onClose={() => setOpen(false)}>
          {children}
        </DocumentDialog>
      )}
    </div>
  );
}

export function DocumentLine({ document, about }: { document: Document; about?: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="side-line row pressable-flush" onClick={() => setOpen(true)}>
        <FileText />
        <span className="grow truncate">
          {document.title} <span className="faint">{about}</span>
        </span>
        <span className="faint">Read</span>
      </button>
      {isOpen && <DocumentDialog document={document} onClose={() => setOpen(false)} />}
    </>
  );
}
