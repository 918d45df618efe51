import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Pull } from '../../../core/run/pulls/model';
import { desktop } from '../../store/api';
import { attempt } from '../../store/useAction';
import './Pulls.css';

/** The address is the server's word, or that of a file from anywhere. One that is not of the web is no link. */
export function PullLink({ pull: { number, url = '' } }: { pull: Pick<Pull, 'number' | 'url'> }): ReactNode {
  if (number === undefined) return null;
  const name = `Pull request #${number}`;
  if (!/^https?:\/\//i.test(url)) return <span className="pull-link soft">{name}</span>;
  const open = (): Promise<boolean> => attempt(() => desktop.openLink(url));
  return (
    <button type="button" className="pull-link link" title={`Open ${url} in your browser`} onClick={open}>
      {name}
      <ExternalLink />
    </button>
  );
}
