import { ChevronRight, Maximize2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { CommentedFile } from '../changes/CommentedFile';
import { FileChange } from '../changes/FileChange';
import { FileActions } from '../files/FileActions';
import { DiffLines } from './DiffLines';
import type { PatchedFile } from './patch';
import '../changes/changes.css';

const KIND_WORDS: Record<PatchedFile['kind'], string> = {
  added: 'New',
  edited: 'Edited',
  moved: 'Moved',
  deleted: 'Deleted',
};

interface FileDiffProps {
  file: PatchedFile;
  /** Whose comments its lines take, if any. */
  owner?: string;
  startsOpen: boolean;
}

export function FileDiff({ file, owner, startsOpen }: FileDiffProps): ReactNode {
  const { path, kind, added, removed, whole } = file;
  const [isOpen, setOpen] = useState(startsOpen);
  const [isEnlarged, setEnlarged] = useState(false);
  return (
    <div className="review-file framed">
      <div className="row">
        <IconButton
          label={`The changes to ${path}`}
          icon={ChevronRight}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        />
        <code className="grow truncate" title={path}>
          {path}
        </code>
        <span className="faint">{KIND_WORDS[kind]}</span>
        {added > 0 && <span data-tone="good">+{added}</span>}
        {removed > 0 && <span data-tone="bad">−{removed}</span>}
        {kind !== 'deleted' && <FileActions path={path} isLabelled />}
        {whole && <IconButton label={`Show all of ${path}`} icon={Maximize2} onClick={() => setEnlarged(true)} />}
      </div>
      {isOpen && <DiffLines file={file} owner={owner} />}
      {isEnlarged && whole && (
        <Dialog title={path} wide onClose={() => setEnlarged(false)}>
          <div className="changes-frame framed column">
            {owner === undefined ? <FileChange file={whole} /> : <CommentedFile taskKey={owner} file={whole} />}
          </div>
        </Dialog>
      )}
    </div>
  );
}
