import { Blocks, Eye, FileText } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { variableProblems } from '../../../core/builder/prompt-problems';
import { Button, QuietButton } from '../../ui/Button';
import { CodeEditor, type EditorHandle } from '../../ui/monaco/CodeEditor';
import { Notice } from '../../ui/Notice';
import { promptAssistant } from './assistant';
import { BlockEditor } from './BlockEditor';
import { VariablePalette } from './VariablePalette';
import './PromptEditor.css';

interface PromptEditorProps {
  /** Tells this prompt from the others that the editor may show next. */
  id: string;
  label: string;
  value: string;
  onChange: (value: string) => void;
  /** The loop's own word for the agent's name. */
  placeholder?: string;
  /** Puts the cursor there. Each request is a new object. */
  wanted?: { line: number };
  /** Goes at the start of the toolbar. */
  heading?: ReactNode;
  preview?: ReactNode;
}

export function PromptEditor({
  id,
  label,
  value,
  onChange,
  placeholder,
  wanted,
  heading,
  preview,
}: PromptEditorProps): ReactNode {
  const [inBlocks, setInBlocks] = useState(false);
  const [isPreviewing, setPreviewing] = useState(false);
  const editor = useRef<EditorHandle>(null);
  const assistant = useMemo(() => promptAssistant(placeholder), [placeholder]);
  const [slip] = variableProblems(value, placeholder);
  const mend = slip?.meant && (
    <Button
      size="small"
      onClick={() => onChange(value.replaceAll(value.slice(slip.start, slip.end), `{{${slip.meant}}}`))}
    >
      Use {slip.meant}
    </Button>
  );
  return (
    <section className="prompt-editor headed" aria-label="Prompt editor">
      <div className="prompt-toolbar row">
        <div className="row grow">{heading}</div>
        <QuietButton icon={FileText} aria-pressed={!inBlocks} onClick={() => setInBlocks(false)}>
          Text
        </QuietButton>
        <QuietButton icon={Blocks} aria-pressed={inBlocks} onClick={() => setInBlocks(true)}>
          Blocks
        </QuietButton>
        {preview && (
          <Button size="small" icon={Eye} aria-pressed={isPreviewing} onClick={() => setPreviewing(!isPreviewing)}>
            Preview
          </Button>
        )}
      </div>
      <div className="prompt-body" data-previewing={isPreviewing || undefined}>
        <div className="prompt-text column">
          {inBlocks ? (
            <BlockEditor key={id} ref={editor} value={value} onChange={onChange} />
          ) : (
            <CodeEditor
              textId={id}
              ref={editor}
              label={label}
              wanted={wanted}
              language="markdown"
              placeholder="Tell the agent what to do. Type {{ for a variable."
              assistant={assistant}
              value={value}
              onChange={onChange}
            />
          )}
          {slip && (
            <Notice tone="attention" action={mend}>
              {slip.message}
            </Notice>
          )}
        </div>
        {isPreviewing ? preview : <VariablePalette onInsert={(text) => editor.current?.insert(text)} />}
      </div>
    </section>
  );
}
