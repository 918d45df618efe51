import { useQuery } from '@tanstack/react-query';
import type { editor } from 'monaco-editor/editor';
import {
  type DragEvent,
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useRef,
  useState,
} from 'react';
import { Failed, Loading } from '../Placeholder';
import { type Assistant, assistants, rangeOf } from './assistant';
import { EDITOR_OPTIONS, loadMonaco, type Monaco } from './load';
import './CodeEditor.css';

export interface EditorHandle {
  /** Puts text in place of the selection, and takes the focus. */
  insert(text: string): void;
}

interface CodeEditorProps {
  /** When this changes, another text is shown, and Undo cannot bring the last one back. */
  textId?: string;
  label: string;
  language: 'markdown' | 'yaml';
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  /** Has to be stable, or come from `useMemo`. */
  assistant?: Assistant;
  /** Puts the cursor there, from 1. Each request is a new object. */
  wanted?: { line: number };
  ref?: Ref<EditorHandle>;
}

type View = editor.IStandaloneCodeEditor;

const LANGUAGE_OPTIONS: Record<CodeEditorProps['language'], editor.IEditorOptions> = {
  markdown: { wordWrap: 'on', quickSuggestions: false, autoClosingBrackets: 'never', lineNumbers: 'off' },
  yaml: { quickSuggestions: { other: true, strings: true }, acceptSuggestionOnEnter: 'smart' },
};

/** Fills its parent. */
export function CodeEditor(props: CodeEditorProps): ReactNode {
  const { data: monaco, error, refetch } = useQuery({ queryKey: ['monaco'], queryFn: loadMonaco });
  if (error) return <Failed title="The editor could not be loaded" message={error.message} onRetry={refetch} />;
  return monaco ? <LoadedEditor monaco={monaco} {...props} /> : <Loading />;
}

function LoadedEditor(props: CodeEditorProps & { monaco: Monaco }): ReactNode {
  const { monaco, textId, label, language, value, onChange, placeholder, assistant, wanted, ref } = props;
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<View>();
  /** The text as the owner last had it. Monaco evens out mixed line ends, which alone must not count as an edit. */
  const known = useRef(value);
  const shownId = useRef(textId);
  const isFollowing = useRef(false);

  const report = useEffectEvent((text: string) => {
    if (isFollowing.current) return;
    known.current = text;
    onChange(text);
  });

  useEffect(() => {
    const created = monaco.editor.create(host.current as HTMLElement, {
      ...EDITOR_OPTIONS,
      ...LANGUAGE_OPTIONS[language],
      language,
      value: known.current,
      tabSize: 2,
      wordBasedSuggestions: 'off',
      suggest: { showIcons: false },
    });
    if (!known.current.includes('\r')) created.getModel()?.setEOL(monaco.editor.EndOfLineSequence.LF);
    created.onDidChangeModelContent(() => report(created.getValue({ preserveBOM: true, lineEnding: '' })));
    // A notice that appears below takes room away, and must not hide what is being typed.
    created.onDidLayoutChange(() => {
      const cursor = created.getPosition();
      if (cursor && created.hasTextFocus()) created.revealPosition(cursor, monaco.editor.ScrollType.Immediate);
    });
    setView(created);
    return () => created.dispose();
  }, [monaco, language]);

  useEffect(() => view?.updateOptions({ ariaLabel: label, placeholder }), [view, label, placeholder]);

  useEffect(() => {
    const model = view?.getModel();
    if (!view || !model) return undefined;
    if (value !== known.current || textId !== shownId.current) {
      known.current = value;
      isFollowing.current = true;
      if (textId === shownId.current) follow(model, value);
      else model.setValue(value);
      if (!value.includes('\r')) model.setEOL(monaco.editor.EndOfLineSequence.LF);
      shownId.current = textId;
      isFollowing.current = false;
    }
    if (!assistant) return undefined;
    assistants.set(model, assistant);
    const text = model.getValue();
    const severities = { error: monaco.MarkerSeverity.Error, warning: monaco.MarkerSeverity.Warning };
    const markers = (assistant.review?.(text) ?? []).map((remark) => ({
      ...rangeOf(model, remark),
      message: remark.message,
      severity: severities[remark.severity],
    }));
    monaco.editor.setModelMarkers(model, 'assistant', markers);
    const highlights = view.createDecorationsCollection(
      (assistant.highlight?.(text) ?? []).map((span) => ({
        range: rangeOf(model, span),
        options: { inlineClassName: 'code-highlight' },
      })),
    );
    return () => highlights.clear();
  }, [monaco, view, textId, value, assistant]);

  useEffect(() => {
    if (!view || !wanted) return;
    const column = view
      .getModel()
      ?.getLineFirstNonWhitespaceColumn(Math.min(wanted.line, view.getModel()?.getLineCount() ?? 1));
    view.setPosition({ lineNumber: wanted.line, column: column || 1 });
    view.revealLineInCenterIfOutsideViewport(wanted.line);
    view.focus();
  }, [view, wanted]);

  useImperativeHandle(ref, () => ({ insert: (text) => view && insert(view, text) }));

  const aim = (event: DragEvent): boolean => {
    if (!view || !event.dataTransfer.types.includes('text/plain')) return false;
    event.preventDefault();
    const position = view.getTargetAtClientPoint(event.clientX, event.clientY)?.position;
    if (position) view.setPosition(position);
    view.focus();
    return true;
  };
  const drop = (event: DragEvent): void => {
    if (view && aim(event)) insert(view, event.dataTransfer.getData('text/plain'));
  };

  // biome-ignore lint/a11y/noStaticElementInteractions: the editor inside is the control, and typing does what a drop does
  return <div ref={host} className="code-editor nokey" onDragOver={aim} onDrop={drop} />;
}

function insert(view: View, text: string): void {
  view.focus();
  view.pushUndoStop();
  view.trigger('insert', 'paste', { text });
  view.pushUndoStop();
}

/** Replaces only the part that differs, so that the cursor and the scroll position stay. */
function follow(model: editor.ITextModel, value: string): void {
  const [before, after] = [model.getValue(), value.replace(/^\uFEFF/, '').replace(/\r\n?|\n/g, model.getEOL())];
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head += 1;
  // Back to the start of the line, so that no edit begins inside a CRLF or a surrogate pair.
  head = head && before.lastIndexOf('\n', head - 1) + 1;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  while (tail > 0 && (before.at(-1 - tail) !== '\n' || after.at(-1 - tail) !== '\n')) tail -= 1;
  const range = rangeOf(model, { start: head, end: before.length - tail });
  model.pushStackElement();
  model.pushEditOperations(null, [{ range, text: after.slice(head, after.length - tail) }], () => null);
  model.pushStackElement();
}
