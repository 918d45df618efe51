import { ImagePlus } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { SCREENSHOT_SIZE, SCREENSHOT_TYPES } from '../../../core/formats/screenshots';
import { LIMITS } from '../../../core/limits';
import { QuietButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { Thumbnails } from './Thumbnails';
import type { Illustrated } from './useScreenshots';

/** Below the box for a task: its screenshots, and the way to add one. */
export function ScreenshotTray({ of: { project, names, add, remove, refusal } }: { of: Illustrated }): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  const removeAndStay = (name: string): void => {
    button.current?.focus();
    remove(name);
  };
  return (
    <div className="screenshot-tray wrap">
      <Thumbnails project={project} names={names} onRemove={removeAndStay} />
      <QuietButton ref={button} icon={ImagePlus} onClick={() => picker.current?.click()}>
        Add a screenshot
      </QuietButton>
      <span className="faint">
        or paste or drop one. Up to {LIMITS.screenshots}, of {SCREENSHOT_SIZE} each.
      </span>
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
