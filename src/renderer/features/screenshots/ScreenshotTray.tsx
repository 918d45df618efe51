import { ImagePlus, Undo2 } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { SCREENSHOT_SIZE, SCREENSHOT_TYPES } from '../../../core/formats/screenshots';
import { LIMITS } from '../../../core/limits';
import { QuietButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { Thumbnails } from './Thumbnails';
import type { Illustrated } from './useScreenshots';

/** Below the box for a task: its screenshots, and the way to add one. */
export function ScreenshotTray({
  of: { project, names, add, remove, putBack, refusal },
}: {
  of: Illustrated;
}): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  // The button that was pressed goes away, and would take the focus with it.
  const staying = (act: () => void): void => {
    button.current?.focus();
    act();
  };
  return (
    <div className="screenshot-tray wrap">
      <Thumbnails project={project} names={names} onRemove={(name) => staying(() => remove(name))} />
      <QuietButton ref={button} icon={ImagePlus} onClick={() => picker.current?.click()}>
        Add a screenshot
      </QuietButton>
      <span className="faint">
        or paste or drop one. Up to {LIMITS.screenshots}, of {SCREENSHOT_SIZE} each.
      </span>
      {putBack && (
        <QuietButton icon={Undo2} onClick={() => staying(putBack)}>
          Put it back
        </QuietButton>
      )}
      <input
        ref={picker}
        hidden
        multiple
        type="file"
        accept={SCREENSHOT_TYPES.join()}
        onChange={({ target }) => {
          void add([...(target.files ?? [])]);
          // Otherwise picking the same file again would go unnoticed.
          target.value = '';
        }}
      />
      {refusal && <Notice tone="bad">{refusal}</Notice>}
    </div>
  );
}
