import type { ISearchOptions, ISearchResultChangeEvent } from '@xterm/addon-search';
import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { IconButton } from '../../ui/Button';
import { colourOf } from '../../ui/colours';
import type { OpenedTerminal } from './openTerminal';
import './FindBar.css';

/** Searches what a terminal holds, from the newest line upward. */
export function FindBar({ opened, onClose }: { opened: OpenedTerminal; onClose: () => void }): ReactNode {
  const { search, terminal } = opened;
  const box = useRef<HTMLInputElement>(null);
  const [text, setText] = useState('');
  const [found, setFound] = useState<ISearchResultChangeEvent>();

  useEffect(() => {
    const listener = search.onDidChangeResults(setFound);
    // A menu that has just closed gives the focus back to its button first.
    const frame = requestAnimationFrame(() => box.current?.focus());
    return () => {
      cancelAnimationFrame(frame);
      listener.dispose();
    };
  }, [search]);

  const step = (isUpward: boolean, term = text): void => {
    if (!term) search.clearDecorations();
    search[isUpward ? 'findPrevious' : 'findNext'](term, searchOptions());
  };
  const close = (): void => {
    search.clearDecorations();
    terminal.focus();
    onClose();
  };
  const onKeyDown = ({ key, shiftKey }: KeyboardEvent): void => {
    if (key === 'Enter') step(!shiftKey);
    if (key === 'Escape') close();
  };
  return (
    <search className="find-bar row raised">
      <input
        ref={box}
        className="input grow"
        aria-label="Find in the terminal"
        placeholder="Find"
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          step(true, target.value);
        }}
        onKeyDown={onKeyDown}
      />
      <span className="faint" aria-live="polite">
        {text && found && matchWords(found)}
      </span>
      <IconButton label="Earlier match" icon={ChevronUp} onClick={() => step(true)} />
      <IconButton label="Later match" icon={ChevronDown} onClick={() => step(false)} />
      <IconButton label="Close the search" icon={X} onClick={close} />
    </search>
  );
}

/** The addon stops counting at a limit, and then does not know which match it is on. */
function matchWords({ resultIndex, resultCount }: ISearchResultChangeEvent): string {
  if (resultCount === 0) return 'None';
  return resultIndex < 0 ? `${resultCount}+` : `${resultIndex + 1}/${resultCount}`;
}

function searchOptions(): ISearchOptions {
  const colour = colourOf('attention');
  return {
    decorations: {
      matchBackground: colourOf('attention-soft'),
      activeMatchBorder: colour,
      matchOverviewRuler: colour,
      activeMatchColorOverviewRuler: colour,
    },
  };
}
