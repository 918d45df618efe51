import { useQuery } from '@tanstack/react-query';
import { ImageOff, LoaderCircle, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { queries } from '../../store/queries';
import { IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import './screenshots.css';

interface ThumbnailsProps {
  project: string;
  names: string[];
  onRemove?: (name: string) => void;
}

/** Each opens to its full size. */
export function Thumbnails({ project, names, onRemove }: ThumbnailsProps): ReactNode {
  if (names.length === 0) return null;
  return (
    <ul className="thumbnails wrap" aria-label="Screenshots">
      {names.map((name, at) => (
        <li key={name}>
          <Thumbnail project={project} name={name} title={`Screenshot ${at + 1}`} />
          {onRemove && <IconButton label={`Remove screenshot ${at + 1}`} icon={X} onClick={() => onRemove(name)} />}
        </li>
      ))}
    </ul>
  );
}

function Thumbnail({ project, name, title }: { project: string; name: string; title: string }): ReactNode {
  const { data, error } = useQuery(queries.screenshots.read.queryOptions({ input: { project, name } }));
  const [isOpen, setOpen] = useState(false);
  if (!data) {
    const label = error ? `${title} is not on this computer` : `Loading ${title.toLowerCase()}`;
    return (
      <span className="thumbnail faint" role="img" aria-label={label} title={label}>
        {error ? <ImageOff /> : <LoaderCircle className="spin" />}
      </span>
    );
  }
  return (
    <>
      <button type="button" className="thumbnail" title="Show it larger" onClick={() => setOpen(true)}>
        <img src={data} alt={title} />
      </button>
      {isOpen && (
        <Dialog title={title} wide onClose={() => setOpen(false)}>
          <img className="screenshot" src={data} alt={title} />
        </Dialog>
      )}
    </>
  );
}
