import { useSortable } from '@dnd-kit/sortable';
import { CSS } from '@dnd-kit/utilities';
import { GripVertical, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { BLOCK_KINDS, type Block, kindOf } from '../../../core/formats/prompt-blocks';
import { IconButton } from '../../ui/Button';

export interface Card extends Block {
  id: string;
  /** The person has just added it, so it takes the focus. */
  isNew?: boolean;
}

interface BlockCardProps {
  card: Card;
  onChange: (parts: Partial<Pick<Block, 'title' | 'text'>>) => void;
  onRemove: () => void;
}

export function cardName({ marks, title }: Block): string {
  return marks ? title.trim() || 'Untitled' : 'Opening';
}

export function BlockCard({ card, onChange, onRemove }: BlockCardProps): ReactNode {
  const { attributes, listeners, setNodeRef, setActivatorNodeRef, transform, isDragging } = useSortable({
    id: card.id,
  });
  const [name, kind] = [cardName(card), BLOCK_KINDS[kindOf(card)]];
  return (
    <li
      ref={setNodeRef}
      className="block raised"
      data-dragging={isDragging || undefined}
      style={{ transform: CSS.Translate.toString(transform) }}
    >
      <div className="row">
        <IconButton
          ref={setActivatorNodeRef}
          className="block-grip"
          label={`Move ${name}`}
          icon={GripVertical}
          {...attributes}
          {...listeners}
        />
        {card.marks ? (
          <input
            className="block-title grow"
            aria-label="Heading"
            value={card.title}
            onChange={({ target }) => onChange({ title: target.value })}
          />
        ) : (
          <span className="block-title grow">{name}</span>
        )}
        {name !== kind.title && <span className="faint">{kind.title}</span>}
        <IconButton label={`Remove ${name}`} icon={Trash2} onClick={onRemove} />
      </div>
      <textarea
        className="mono"
        aria-label={name}
        placeholder={kind.hint}
        // biome-ignore lint/a11y/noAutofocus: the person has just asked for this card
        autoFocus={card.isNew}
        value={card.text.replace(/\r\n?/g, '\n')}
        onChange={({ target }) => onChange({ text: target.value })}
      />
    </li>
  );
}
