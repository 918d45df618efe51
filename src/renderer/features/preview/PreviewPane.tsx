import { ArrowLeft, RotateCw, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SideName } from '../../../core/api/preview';
import { desktop } from '../../store/api';
import { IconButton } from '../../ui/Button';
import { Failed, Loading } from '../../ui/Placeholder';
import { Tabs } from '../../ui/Tabs';
import { useRunContext } from '../run/context';
import { PreviewDetails } from './PreviewDetails';
import { PreviewNotices } from './PreviewNotices';
import { SideBody } from './SideBody';
import { usePreview } from './usePreview';
import './Preview.css';

export function PreviewPane({ onClose }: { onClose: () => void }): ReactNode {
  const { ref } = useRunContext();
  const [side, setSide] = useState<SideName>('after');
  /** How often the details were asked for, from outside them. */
  const [asked, setAsked] = useState(0);
  const { preview, error, reopen } = usePreview(ref, side);
  const isReady = preview?.sides[side].phase === 'ready';

  const content =
    error !== undefined ? (
      <Failed title="The preview could not be opened" message={error} onRetry={reopen} />
    ) : preview ? (
      <SideBody preview={preview} side={side} onDetails={() => setAsked(asked + 1)} />
    ) : (
      <Loading>Opening the preview…</Loading>
    );
  return (
    <section className="preview card column" aria-label="Preview">
      <Tabs
        label="Before or after the run"
        value={side}
        onChange={setSide}
        tabs={[
          { value: 'before', title: 'Before', content },
          { value: 'after', title: 'After', content },
        ]}
        extra={
          <>
            <IconButton
              label="Previous page"
              icon={ArrowLeft}
              disabled={!isReady}
              onClick={() => desktop.steerPreview('back')}
            />
            <IconButton
              label="Reload the page"
              icon={RotateCw}
              disabled={!isReady}
              onClick={() => desktop.steerPreview('reload')}
            />
            <IconButton label="Close the preview" icon={X} onClick={onClose} />
          </>
        }
      />
      {preview && (
        <div className="preview-foot stack">
          <PreviewNotices id={preview.id} state={preview.sides[side]} />
          <PreviewDetails key={asked} preview={preview} state={preview.sides[side]} startsOpen={asked > 0} />
        </div>
      )}
    </section>
  );
}
