import { AppWindow } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Button } from '../../ui/Button';
import { Split, SplitHandle, SplitPanel } from '../../ui/Split';
import { useRunContext } from '../run/context';
import { PreviewPane } from './PreviewPane';

/** Hands its child the Preview button, and lays the run's app beside it from then on. The preview ends with it. */
export function WithPreview({ children }: { children: (button: ReactNode) => ReactNode }): ReactNode {
  const { ref, isReadOnly } = useRunContext();
  // By run, so that another run's app does not start unasked.
  const [openedFor, setOpenedFor] = useState<string>();
  const opener = useRef<HTMLButtonElement>(null);
  if (openedFor !== undefined && (isReadOnly || openedFor !== ref.run)) setOpenedFor(undefined);
  const isOpen = openedFor === ref.run && !isReadOnly;
  const close = (): void => {
    setOpenedFor(undefined);
    opener.current?.focus();
  };

  const button = !isReadOnly && (
    <Button
      ref={opener}
      size="small"
      icon={AppWindow}
      aria-expanded={isOpen}
      onClick={isOpen ? close : () => setOpenedFor(ref.run)}
    >
      Preview
    </Button>
  );
  return (
    <Split>
      <SplitPanel id="previewed" minSize={420}>
        {children(button)}
      </SplitPanel>
      {isOpen && (
        <>
          <SplitHandle label="Resize the preview" />
          <SplitPanel id="preview" defaultSize="45%" minSize={340}>
            <PreviewPane onClose={close} />
          </SplitPanel>
        </>
      )}
    </Split>
  );
}
