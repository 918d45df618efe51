import { Fragment, type ReactNode } from 'react';
import { Markdown } from '../../ui/Markdown';
import { Scroller } from '../../ui/Scroller';
import { VirtualList } from '../../ui/VirtualList';
import './FileBrowser.css';

/** A problem names its line, so lines are numbered, unless there are too many to draw one by one. */
const NUMBERED_LINES = 5000;

interface ListedFile {
  path: string;
  /** The heading that it stands under. Files of one group come together. */
  group: string;
}

interface FileBrowserProps {
  files: ListedFile[];
  selected?: string;
  onSelect: (path: string) => void;
  /** The selected file. */
  children: ReactNode;
}

export function FileBrowser({ files, selected, onSelect, children }: FileBrowserProps): ReactNode {
  return (
    <div className="file-browser">
      <VirtualList label="File list" rows={files} rowHeight={28}>
        {({ path, group }, index) => (
          <>
            {group !== files[index - 1]?.group && <p className="caption truncate">{group}</p>}
            <button
              type="button"
              className="row pressable"
              title={path}
              aria-current={path === selected}
              onClick={() => onSelect(path)}
            >
              <span className="grow">{path.split('/').at(-1)}</span>
            </button>
          </>
        )}
      </VirtualList>
      <div className="file-view column">{children}</div>
    </div>
  );
}

export function FileContent({ path, content }: { path: string; content: string }): ReactNode {
  const body = (): ReactNode => {
    if (!content.trim()) return <p className="faint">Nothing is written here yet.</p>;
    if (/\.(md|markdown)$/i.test(path)) return <Markdown>{content}</Markdown>;
    const lines = content.trimEnd().split(/\r\n?|\n/);
    if (lines.length > NUMBERED_LINES) return <pre className="prose">{content}</pre>;
    return (
      <div className="file-lines mono">
        {[...lines.entries()].map(([position, line]) => (
          <Fragment key={position}>
            <span className="faint">{position + 1}</span>
            <span className="prose">{line}</span>
          </Fragment>
        ))}
      </div>
    );
  };
  return (
    <Scroller label={path} className="file-content">
      {body()}
    </Scroller>
  );
}

/** The group of a file that belongs to no known loop. */
export function folderOf(path: string): string {
  return path.split('/').slice(0, -1).join('/') || 'The flow';
}
