import { FolderSearch, SquareArrowOutUpRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { desktop } from '../../store/api';
import { QuietButton } from '../../ui/Button';
import { CopyButton } from '../../ui/CopyButton';
import { Dialog } from '../../ui/Dialog';
import { toast } from '../../ui/Toasts';
import { FileContent } from '../flows/FileBrowser';
import { useFilePlace, type Whose } from './place';
import './files.css';

const COPY_WORDS = 'This is a copy from the run, because your project does not have this version.';

interface FileActionsProps extends Whose {
  path: string;
  /** Words beside the icons, where there is room for them. */
  isLabelled?: boolean;
}

/** "Open file" and "Show in folder", to go beside a file's name. */
export function FileActions({ path, isLabelled, ...whose }: FileActionsProps): ReactNode {
  const place = useFilePlace(whose);
  const [viewed, setViewed] = useState<{ text: string; isCopy: boolean }>();
  if (!place) return null;

  const open = async (): Promise<void> => {
    const shown = await desktop.openFile({ ...place, path });
    if (shown.how === 'text') return setViewed(shown);
    if (shown.how === 'revealed') toast(`${path} cannot be opened safely from here, so it is shown in its folder.`);
    if (shown.isCopy) toast(COPY_WORDS);
  };
  const show = async (): Promise<void> => {
    if ((await desktop.showFile({ ...place, path })).isCopy) toast(COPY_WORDS);
  };
  const actions = [
    { label: 'Open file', icon: SquareArrowOutUpRight, act: open },
    { label: 'Show in folder', icon: FolderSearch, act: show },
  ];
  const buttons = (hasWords: boolean | undefined, offered = actions): ReactNode =>
    offered.map(({ label, icon, act }) => (
      <QuietButton
        key={label}
        icon={icon}
        data-square={hasWords ? undefined : true}
        aria-label={label}
        title={`${label}: ${path}`}
        act={act}
      >
        {hasWords && label}
      </QuietButton>
    ));

  return (
    <span className="file-actions">
      {buttons(isLabelled)}
      {viewed && (
        <Dialog
          title={path}
          wide
          extra={
            <>
              {buttons(true, actions.slice(1))}
              <CopyButton label="Copy the text" text={viewed.text} />
            </>
          }
          onClose={() => setViewed(undefined)}
        >
          {viewed.isCopy && <p className="soft">{COPY_WORDS}</p>}
          <div className="file-viewer framed column">
            <FileContent path={path} content={viewed.text} />
          </div>
        </Dialog>
      )}
    </span>
  );
}
