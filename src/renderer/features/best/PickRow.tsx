import { Columns3 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Contender } from '../../../core/run/spec';
import { showComparison } from '../../store/navigation';
import { QuietButton } from '../../ui/Button';
import { folderName } from '../../ui/words';
import { PickBadge } from './GroupBadge';

/** On Home: a best of several whose agents have all ended. */
export function PickRow({ project, contender }: { project: string; contender: Contender }): ReactNode {
  const { group, title, of } = contender;
  const open = (): void => showComparison(project, group);
  return (
    <li className="home-row row" aria-label={title}>
      <button type="button" className="grow" onClick={open}>
        <strong className="truncate">{title}</strong>
        <span className="faint truncate">
          {folderName(project)} · best of {of}
        </span>
      </button>
      <PickBadge />
      <QuietButton icon={Columns3} onClick={open}>
        Compare
      </QuietButton>
    </li>
  );
}
