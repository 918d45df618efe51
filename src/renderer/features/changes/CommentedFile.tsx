import { MessageSquarePlus, Trash2 } from 'lucide-react';
import type { editor } from 'monaco-editor/editor';
import { type ReactNode, useCallback, useEffect, useEffectEvent, useState } from 'react';
import type { ChangedFile } from '../../../core/api/models';
import { Button, IconButton } from '../../ui/Button';
import { TextArea } from '../../ui/Field';
import { type Place, placeAt, placeWords, useComments } from './comments';
import { FileChange } from './FileChange';

const SIDES = ['before', 'after'] as const;

type View = editor.IStandaloneDiffEditor;

/** A changed file whose lines take comments, with all of the task's comments below it. */
export function CommentedFile({ taskKey, file }: { taskKey: string; file: ChangedFile }): ReactNode {
  const { path } = file;
  const [comments, setComments] = useComments(taskKey);
  const [view, setView] = useState<View>();
  const [cursor, setCursor] = useState<Pick<Place, 'side' | 'line'>>({ side: 'after', line: 1 });
  const [newest, setNewest] = useState<{ name: string }>();
  const attach = useCallback((created: View) => {
    setView(created);
    return () => setView(undefined);
  }, []);

  const commentOn = ({ side, line }: typeof cursor): void => {
    const code = (view && editorOf(view, side).getModel()?.getLinesContent()[line - 1]) ?? '';
    const place = placeAt(path, side, line, code);
    const name = placeWords(place);
    if (!comments.some((each) => placeWords(each) === name)) setComments([...comments, { ...place, text: '' }]);
    setNewest({ name });
  };
  const onNumberClick = useEffectEvent(commentOn);

  useEffect(() => {
    if (!view) return undefined;
    const listeners = SIDES.flatMap((side) => [
      editorOf(view, side).onDidChangeCursorPosition(({ position }) => setCursor({ side, line: position.lineNumber })),
      editorOf(view, side).onMouseDown(({ target }) => {
        if (target.element?.closest('.line-numbers') && target.position)
          onNumberClick({ side, line: target.position.lineNumber });
      }),
    ]);
    return () => {
      for (const listener of listeners) listener.dispose();
    };
  }, [view]);

  useEffect(() => {
    if (!view) return undefined;
    const marks = SIDES.map((side) =>
      editorOf(view, side).createDecorationsCollection(
        comments
          .filter((each) => each.path === path && each.side === side)
          .map(({ line }) => ({
            range: { startLineNumber: line, startColumn: 1, endLineNumber: line, endColumn: 1 },
            options: { lineNumberClassName: 'commented-line' },
          })),
      ),
    );
    return () => {
      for (const each of marks) each.clear();
    };
  }, [view, comments, path]);

  // Made anew for each click, so that a second click on the same line goes to its box again
  const focus = useCallback((box: HTMLTextAreaElement | null) => box?.focus(), [newest]);

  return (
    <>
      <div className="changed-text" data-takes-comments>
        <FileChange file={file} attach={attach} />
      </div>
      <section className="line-comments" aria-label="Comments on lines">
        {view && (
          <div className="row">
            <Button size="small" icon={MessageSquarePlus} onClick={() => commentOn(cursor)}>
              Comment on line {cursor.line}
            </Button>
            <span className="faint truncate">Or click a line number.</span>
          </div>
        )}
        {comments.map((comment) => {
          const name = placeWords(comment);
          return (
            <div key={name} className="row line-comment">
              <TextArea
                ref={name === newest?.name ? focus : undefined}
                label={name}
                rows={1}
                value={comment.text}
                onChange={(text) => setComments(comments.map((each) => (each === comment ? { ...each, text } : each)))}
              />
              <IconButton
                label={`Remove the comment on ${name}`}
                icon={Trash2}
                onClick={() => setComments(comments.filter((each) => each !== comment))}
              />
            </div>
          );
        })}
      </section>
    </>
  );
}

function editorOf(view: View, side: Place['side']): editor.ICodeEditor {
  return side === 'before' ? view.getOriginalEditor() : view.getModifiedEditor();
}
