import { type ReactNode, useMemo } from 'react';
import type { DraftProblem } from '../../../core/builder/draft';
import { completionsAt } from '../../../core/builder/yaml-completion';
import { edit, isReadable, showProblem, useBuilder } from '../../store/builder';
import { Button } from '../../ui/Button';
import type { Assistant, Remark } from '../../ui/monaco/assistant';
import { CodeEditor } from '../../ui/monaco/CodeEditor';
import { Notice } from '../../ui/Notice';
import './YamlEditor.css';

export function YamlEditor(): ReactNode {
  const state = useBuilder();
  const { draft, outline, problems, wanted } = state;
  const assistant = useMemo(
    (): Assistant => ({
      suggest: (text, offset) => completionsAt(text, offset, outline),
      review: (text) => remarksOf(text, problems),
    }),
    [outline, problems],
  );
  // A problem with a field is mended in the inspector, which keeps the focus.
  const cursor = useMemo(() => (wanted?.line && !wanted.field ? { line: wanted.line } : undefined), [wanted]);
  const broken = isReadable(state) ? undefined : problems[0];
  return (
    <div className="yaml-editor column">
      <CodeEditor
        label="YAML"
        language="yaml"
        assistant={assistant}
        wanted={cursor}
        value={draft.yaml}
        onChange={(text) => edit({ kind: 'yaml', text })}
      />
      {broken && (
        <Notice
          tone="attention"
          action={
            <Button size="small" onClick={() => showProblem(broken)}>
              Go to line {broken.line}
            </Button>
          }
        >
          {broken.message}
        </Notice>
      )}
    </div>
  );
}

function remarksOf(source: string, problems: DraftProblem[]): Remark[] {
  const lines = problems.length ? [...source.matchAll(/(?<=^|\n)[^\r\n]*/g)] : [];
  return problems.map(({ line, message, severity }) => {
    const { 0: text = '', index: start = 0 } = lines[line - 1] ?? lines.at(-1) ?? {};
    return { start: start + text.length - text.trimStart().length, end: start + text.length, message, severity };
  });
}
