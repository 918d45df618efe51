import { FolderInput } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { isReplayFile } from '../../core/formats/shared-files';
import { openReplay } from '../features/sharing/open';
import { api, desktop } from '../store/api';
import { showTaskFile } from '../store/composer';
import { adoptFile, readDropped } from '../store/files';
import { currentProject } from '../store/navigation';
import { openProject } from '../store/projects';
import { attempt } from '../store/useAction';
import { toast } from '../ui/Toasts';
import './DropZone.css';

async function take(file: File, isFolder: boolean): Promise<void> {
  if (isFolder) return openProject(desktop.pathOf(file));
  if (isReplayFile(file.name)) return openReplay(desktop.pathOf(file));
  if (file.type.startsWith('image/')) return toast('To add a screenshot, drop it on the box for a task.');
  const project = currentProject();
  if (project) return plan(project, file);
  toast(`Which project is ${file.name} for?`, 'info', {
    label: 'Choose its folder…',
    act: () => attempt(() => planElsewhere(file)),
  });
}

async function plan(project: string, file: File): Promise<void> {
  showTaskFile(project, await adoptFile(project, await readDropped(file)));
}

async function planElsewhere(file: File): Promise<void> {
  const folder = await desktop.pickFolder();
  if (folder) await plan((await api.projects.open({ project: folder })).path, file);
}

function isImageOverItsBox({ target, dataTransfer }: DragEvent): boolean {
  const hasImage = [...(dataTransfer?.items ?? [])].some(({ type }) => type.startsWith('image/'));
  return hasImage && target instanceof Element && target.closest('[data-takes-images]') !== null;
}

/** The whole window takes a dropped folder as a project, a replay as one to watch, and any other file as the project's task file. */
export function DropZone(): ReactNode {
  const [isOver, setOver] = useState(false);

  useEffect(() => {
    const abort = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', listener: (event: DragEvent) => void): void =>
      window.addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && listener(event), abort);

    on('dragover', (event) => {
      event.preventDefault();
      setOver(!isImageOverItsBox(event));
    });
    on('dragleave', (event) => setOver(event.relatedTarget !== null));
    on('drop', (event) => {
      setOver(false);
      // The box for a task has taken it as a screenshot.
      if (event.defaultPrevented) return;
      event.preventDefault();
      const item = [...(event.dataTransfer?.items ?? [])].find(({ kind }) => kind === 'file');
      const file = item?.getAsFile();
      const isFolder = item?.webkitGetAsEntry()?.isDirectory ?? false;
      if (file) void attempt(() => take(file, isFolder));
    });
    return () => abort.abort();
  }, []);

  if (!isOver) return null;
  return (
    <div className="drop-zone">
      <FolderInput />
      {currentProject()
        ? 'Drop a task file to plan it, or a folder or a replay to open it'
        : 'Drop a folder or a replay to open it'}
    </div>
  );
}
