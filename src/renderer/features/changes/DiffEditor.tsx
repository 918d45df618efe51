import { useQuery } from '@tanstack/react-query';
import type { editor } from 'monaco-editor/editor';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { EDITOR_OPTIONS, loadMonaco, type Monaco } from '../../ui/monaco/load';
import { Failed, Loading } from '../../ui/Placeholder';
import '../../ui/monaco/CodeEditor.css';

interface DiffEditorProps {
  /** Names the texts, and its ending chooses the syntax colours. */
  path: string;
  before: string;
  after: string;
  /** Is given the editors of both sides once they exist, and may return what tidies up. Has to be stable. */
  attach?: (view: editor.IStandaloneDiffEditor) => (() => void) | undefined;
}

/** Two texts compared, read-only: side by side where there is room. Fills its parent. */
export function DiffEditor(props: DiffEditorProps): ReactNode {
  const { data: monaco, error, refetch } = useQuery({ queryKey: ['monaco'], queryFn: loadMonaco });
  if (error) return <Failed title="The editor could not be loaded" message={error.message} onRetry={refetch} />;
  return monaco ? <LoadedEditor key={props.path} monaco={monaco} {...props} /> : <Loading />;
}

function LoadedEditor({ monaco, path, before, after, attach }: DiffEditorProps & { monaco: Monaco }): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<editor.IStandaloneDiffEditor>();
  const [isCompared, setCompared] = useState(false);
  const firstTexts = useEffectEvent(() => [before, after] as const);

  useEffect(() => {
    const language = languageOf(monaco, path);
    const [first, second] = firstTexts();
    const original = monaco.editor.createModel(first, language);
    const modified = monaco.editor.createModel(second, language);
    const created = monaco.editor.createDiffEditor(host.current as HTMLElement, {
      ...EDITOR_OPTIONS,
      readOnly: true,
      wordWrap: 'on',
      ignoreTrimWhitespace: false,
      hideUnchangedRegions: { enabled: true },
      renderSideBySideInlineBreakpoint: 860,
      renderOverviewRuler: false,
      hideCursorInOverviewRuler: true,
      lineDecorationsWidth: 18,
      renderGutterMenu: false,
      renderMarginRevertIcon: false,
    });
    keepLabel(monaco, created.getOriginalEditor(), `${path}, before`);
    keepLabel(monaco, created.getModifiedEditor(), `${path}, after`);
    // Ours to dispose, which cancels a comparison that is under way before its texts go.
    const comparison = created.createViewModel({ original, modified });
    created.onDidUpdateDiff(() => setCompared(true));
    created.setModel(comparison);
    setView(created);
    return () => {
      created.setModel(null);
      for (const each of [comparison, created, original, modified]) each.dispose();
    };
  }, [monaco, path]);

  useEffect(() => {
    if (!view) return;
    show(view.getOriginalEditor(), before);
    show(view.getModifiedEditor(), after);
  }, [view, before, after]);

  useEffect(() => view && attach?.(view), [view, attach]);

  // Until the comparison is in, Monaco shows the new text as if nothing had changed.
  return <div ref={host} className="code-editor nokey" aria-busy={!isCompared} />;
}

/** The diff editor clears the labels of its sides whenever it passes options on to them. */
function keepLabel(monaco: Monaco, side: editor.ICodeEditor, ariaLabel: string): void {
  const restore = (): void => {
    if (side.getOption(monaco.editor.EditorOption.ariaLabel) !== ariaLabel) side.updateOptions({ ariaLabel });
  };
  side.onDidChangeConfiguration(restore);
  restore();
}

/** Keeps the reader's place while a file changes under them. */
function show(side: editor.ICodeEditor, text: string): void {
  if (side.getValue({ preserveBOM: true, lineEnding: '' }) === text) return;
  const place = side.saveViewState();
  side.getModel()?.setValue(text);
  side.restoreViewState(place);
}

function languageOf({ languages }: Monaco, path: string): string | undefined {
  // JSON has no light grammar of its own in Monaco.
  const name = (path.split('/').at(-1) ?? '').replace(/\.jsonc?$/i, '.js');
  return languages
    .getLanguages()
    .find(
      ({ extensions, filenames }) =>
        filenames?.includes(name) || extensions?.some((ending) => name.toLowerCase().endsWith(ending)),
    )?.id;
}
