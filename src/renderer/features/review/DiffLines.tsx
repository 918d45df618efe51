import { Trash2 } from 'lucide-react';
import { Fragment, type KeyboardEvent, type ReactNode, useCallback, useRef, useState } from 'react';
import { getDraft } from '../../store/drafts';
import { IconButton, QuietButton } from '../../ui/Button';
import { TextArea } from '../../ui/Field';
import { toast } from '../../ui/Toasts';
import { type Comment, commentsKey, type Place, placeAt, placeWords, useComments } from '../changes/comments';
import { useRunContext } from '../run/context';
import type { PatchedFile, PatchLine } from './patch';

const FIRST_LINES = 120;
const MORE_LINES = 1000;
const LONGEST_LINE = 2000;
const SIGNS = { added: '+', removed: '−', same: ' ' };
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** A file's changed lines. With an `owner`, each line's number is a button that opens a comment below it. */
export function DiffLines({ file, owner }: { file: PatchedFile; owner?: string }): ReactNode {
  const { run } = useRunContext().ref;
  const [stored, setComments] = useComments(owner ?? '');
  const [shown, setShown] = useState(FIRST_LINES);
  // Only one number is a stop for Tab, and the arrows go on from there.
  const [cursor, setCursor] = useState(0);
  const [newest, setNewest] = useState<{ name: string }>();
  const host = useRef<HTMLDivElement>(null);
  const focus = useCallback((box: HTMLTextAreaElement | null) => box?.focus(), [newest]);

  const lines = file.lines.slice(0, shown);
  const places = lines.map(({ kind, number, text }) =>
    placeAt(file.path, kind === 'removed' ? 'before' : 'after', number, text),
  );
  const own = owner === undefined ? [] : stored.filter(({ path }) => path === file.path);
  const isAt = (one: Place, other: Place): boolean => one.line === other.line && one.side === other.side;
  const focusLine = (at: number): void =>
    host.current?.querySelectorAll<HTMLElement>('button.line-number')[at]?.focus();

  const open = (place: Place): void => {
    if (!own.some((each) => isAt(each, place))) setComments([...stored, { ...place, text: '' }]);
    setNewest({ name: placeWords(place) });
  };
  const move = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    focusLine(cursor + step);
  };
  const remove = (comment: Comment): void => {
    setComments(stored.filter((each) => each !== comment));
    focusLine(cursor);
    const act = (): void => {
      const now = getDraft<Comment[]>(commentsKey(run, owner ?? '')) ?? [];
      setComments([...now.filter((each) => placeWords(each) !== placeWords(comment)), comment]);
    };
    if (comment.text.trim()) toast('The comment was removed.', 'info', { label: 'Undo', act });
  };
  const box = (comment: Comment): ReactNode => {
    const name = placeWords(comment);
    return (
      <div key={name} className="line-comment">
        <TextArea
          ref={name === newest?.name ? focus : undefined}
          label={`Your comment on ${name}`}
          rows={2}
          value={comment.text}
          onChange={(text) => setComments(stored.map((each) => (each === comment ? { ...each, text } : each)))}
        />
        <IconButton label={`Remove the comment on ${name}`} icon={Trash2} onClick={() => remove(comment)} />
      </div>
    );
  };
  const numberOf = ({ number }: PatchLine, place: Place, at: number): ReactNode => {
    if (owner === undefined) return <span className="line-number">{number}</span>;
    return (
      <button
        type="button"
        className="line-number"
        aria-label={`Comment on ${placeWords(place)}`}
        title="Comment on this line"
        tabIndex={at === cursor ? 0 : -1}
        onFocus={() => setCursor(at)}
        onKeyDown={move}
        onClick={() => open(place)}
      >
        {number}
      </button>
    );
  };

  return (
    <div ref={host} className="review-lines">
      {lines.map((line, at) => {
        const place = places[at] as Place;
        return (
          <Fragment key={`${place.side} ${place.line}`}>
            <div className="review-line mono" data-kind={line.kind} data-after-gap={line.isAfterGap || undefined}>
              {numberOf(line, place, at)}
              <span>{SIGNS[line.kind]}</span>
              <span className="prose">
                {line.text.length > LONGEST_LINE ? `${line.text.slice(0, LONGEST_LINE)}…` : line.text}
              </span>
            </div>
            {own.filter((each) => isAt(each, place)).map(box)}
          </Fragment>
        );
      })}
      {file.lines.length > shown && (
        <QuietButton onClick={() => setShown(shown + MORE_LINES)}>
          Show more lines ({file.lines.length - shown})
        </QuietButton>
      )}
      {(file.isCut || lines.length === 0) && (
        <p className="faint">{file.isCut ? 'The rest is too large to show here.' : 'No line of text differs.'}</p>
      )}
      {own.filter((each) => !places.some((place) => isAt(each, place))).map(box)}
    </div>
  );
}
