import { arrayMove } from '@dnd-kit/sortable';
import { Plus } from 'lucide-react';
import { type ReactNode, type Ref, useImperativeHandle, useRef, useState } from 'react';
import {
  arranged,
  BLOCK_KINDS,
  type BlockKind,
  type BlockPrompt,
  newBlock,
  rewritten,
  toBlocks,
  toMarkdown,
} from '../../../core/formats/prompt-blocks';
import { Button } from '../../ui/Button';
import type { EditorHandle } from '../../ui/monaco/CodeEditor';
import { Sortable } from '../../ui/Sortable';
import { BlockCard, type Card, cardName } from './BlockCard';

interface BlockEditorProps {
  value: string;
  onChange: (value: string) => void;
  ref: Ref<EditorHandle>;
}

function cardsOf(markdown: string): BlockPrompt<Card> {
  const prompt = toBlocks(markdown);
  return { ...prompt, blocks: prompt.blocks.map((block, at) => ({ ...block, id: String(at) })) };
}

export function BlockEditor({ value, onChange, ref }: BlockEditorProps): ReactNode {
  // Read again only when the text changes elsewhere: a heading that is being typed into a card must not split it.
  const [prompt, setPrompt] = useState(() => cardsOf(value));
  const [seen, setSeen] = useState(value);
  if (value !== seen) {
    setSeen(value);
    if (value !== toMarkdown(prompt)) setPrompt(cardsOf(value));
  }
  const { blocks, newline } = prompt;
  const list = useRef<HTMLOListElement>(null);
  const lastField = useRef<HTMLTextAreaElement>(null);

  const commit = (next: BlockPrompt<Card>): void => {
    setPrompt(next);
    onChange(toMarkdown(next));
  };
  const add = (kind: BlockKind, text = ''): void => {
    const card = { ...rewritten(newBlock(kind), { text }, newline), id: crypto.randomUUID(), isNew: true };
    commit(arranged(prompt, [...blocks, card]));
  };

  useImperativeHandle(ref, () => ({
    insert(text): void {
      const field = lastField.current?.isConnected ? lastField.current : list.current?.querySelector('textarea');
      field?.focus();
      // Unlike setting its value, this keeps the field's own Undo.
      if (field) document.execCommand('insertText', false, text);
      else add('goal', text);
    },
  }));

  return (
    <div className="blocks stack">
      <Sortable
        ids={blocks.map(({ id }) => id)}
        nameOf={(at) => blocks.map(cardName)[at] ?? ''}
        onMove={(from, to) => commit(arranged(prompt, arrayMove(blocks, from, to)))}
      >
        <ol
          ref={list}
          className="stack"
          aria-label="Blocks"
          onFocus={({ target }) => {
            if (target instanceof HTMLTextAreaElement) lastField.current = target;
          }}
        >
          {blocks.map((card, at) => (
            <BlockCard
              key={card.id}
              card={card}
              onChange={(parts) => commit({ ...prompt, blocks: blocks.with(at, rewritten(card, parts, newline)) })}
              onRemove={() => commit(arranged(prompt, blocks.toSpliced(at, 1)))}
            />
          ))}
        </ol>
      </Sortable>
      <div className="blocks-add wrap">
        {(Object.keys(BLOCK_KINDS) as BlockKind[]).map((kind) => (
          <Button
            key={kind}
            size="small"
            icon={Plus}
            aria-label={`Add ${BLOCK_KINDS[kind].title}`}
            title={BLOCK_KINDS[kind].hint}
            onClick={() => add(kind)}
          >
            {BLOCK_KINDS[kind].title}
          </Button>
        ))}
      </div>
    </div>
  );
}
