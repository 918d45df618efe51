import { type ClipboardEvent, type DragEvent, useRef, useState } from 'react';
import {
  NOT_AN_IMAGE,
  SCREENSHOT_SIZE,
  screenshotsIn,
  TOO_MANY_SCREENSHOTS,
  withoutScreenshots,
  withScreenshots,
} from '../../../core/formats/screenshots';
import { LIMITS } from '../../../core/limits';
import { messageOf, Problem } from '../../../core/problem';
import { api } from '../../store/api';

export interface Illustrated {
  project: string;
  /** The text without its screenshots, for the box in which it is typed. */
  words: string;
  setWords: (words: string) => void;
  names: string[];
  add: (files: File[]) => Promise<void>;
  remove: (name: string) => void;
  /** Undoes the last removal, if there is one to undo. */
  putBack?: () => void;
  isAdding: boolean;
  refusal?: string;
  /** For the element in which images can be pasted and dropped. */
  target: {
    'data-takes-images': true;
    onPaste: (event: ClipboardEvent) => void;
    onDrop: (event: DragEvent) => void;
  };
}

/** A task's text as words and screenshots. Both are in the one text, so whatever keeps that keeps both. */
export function useScreenshots(project: string, text: string, setText: (text: string) => void): Illustrated {
  const [adding, setAdding] = useState(0);
  const [refusal, setRefusal] = useState<string>();
  const [removed, setRemoved] = useState<string>();
  // The person goes on typing while an image is saved.
  const latest = useRef({ text, setText });
  latest.current = { text, setText };
  const setNames = (change: (names: string[]) => string[]): void => {
    const { current } = latest;
    const names = new Set(change(screenshotsIn(current.text)));
    if (names.size > Math.max(LIMITS.screenshots, screenshotsIn(current.text).length)) {
      setRefusal(TOO_MANY_SCREENSHOTS);
      return;
    }
    current.text = withScreenshots(withoutScreenshots(current.text), [...names]);
    current.setText(current.text);
  };

  const add = async (files: File[]): Promise<void> => {
    setRefusal(files.length > LIMITS.screenshots ? TOO_MANY_SCREENSHOTS : undefined);
    setAdding((count) => count + 1);
    for (const file of files.slice(0, LIMITS.screenshots)) {
      await keep(project, file).then(
        (name) => setNames((names) => [...names, name]),
        (error) => setRefusal(messageOf(error)),
      );
    }
    setAdding((count) => count - 1);
  };
  const remove = (name: string): void => {
    setRefusal(undefined);
    setNames((names) => names.filter((each) => each !== name));
    setRemoved(name);
  };
  const take = (event: ClipboardEvent | DragEvent, { files }: DataTransfer): void => {
    if (![...files].some(({ type }) => type.startsWith('image/'))) return;
    event.preventDefault();
    void add([...files]);
  };

  const names = screenshotsIn(text);
  return {
    project,
    words: withoutScreenshots(text),
    setWords: (words) => setText(withScreenshots(words, names)),
    names,
    add,
    remove,
    putBack: removed && !names.includes(removed) ? () => setNames((all) => [...all, removed]) : undefined,
    isAdding: adding > 0,
    refusal,
    target: {
      'data-takes-images': true,
      // Word processors put a picture of the copied text beside the text itself.
      onPaste: (event) => event.clipboardData.types.includes('text/rtf') || take(event, event.clipboardData),
      onDrop: (event) => take(event, event.dataTransfer),
    },
  };
}

async function keep(project: string, file: File): Promise<string> {
  if (file.size > LIMITS.screenshotBytes)
    throw new Problem(`${file.name} is larger than the limit of ${SCREENSHOT_SIZE} for a screenshot.`);
  const image = await createImageBitmap(file).catch(() => undefined);
  if (!image) throw new Problem(`${file.name} ${NOT_AN_IMAGE}.`);
  image.close();
  return api.screenshots.add({ project, base64: await base64Of(file) });
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ''));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
