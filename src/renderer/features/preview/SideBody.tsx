import { AppWindow, Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PreviewState, SideName } from '../../../core/api/preview';
import { api } from '../../store/api';
import { attempt } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Empty, Failed, Loading } from '../../ui/Placeholder';
import { ViewRoom } from './ViewRoom';

interface SideBodyProps {
  preview: PreviewState;
  side: SideName;
  onDetails: () => void;
}

/** The app, or why it is not there. */
export function SideBody({ preview, side, onDetails }: SideBodyProps): ReactNode {
  const { phase, message = '', url } = preview.sides[side];
  const details = <Button onClick={onDetails}>Show the details</Button>;
  switch (phase) {
    case 'idle':
    case 'copying':
      return <Loading>Making a copy of the project…</Loading>;
    case 'setting-up':
      return <Loading>Installing what the app needs…</Loading>;
    case 'starting':
      return <Loading>Starting the app…</Loading>;
    case 'silent':
      return (
        <Empty icon={Hourglass} title="The app has no page yet" action={details}>
          It is running, but has not opened a page. It will appear here if it does.
        </Empty>
      );
    case 'nothing':
      return (
        <Empty
          icon={AppWindow}
          title="Nothing to show"
          action={side === 'after' && <Button onClick={onDetails}>Say how to start it</Button>}
        >
          {message}
        </Empty>
      );
    case 'failed':
      return (
        <Failed
          title="The app is not running"
          message={message}
          onRetry={() => attempt(() => api.preview.restart({ preview: preview.id }))}
        >
          {details}
        </Failed>
      );
    case 'ready':
      return <ViewRoom key={url} preview={preview.id} side={side} />;
  }
}
