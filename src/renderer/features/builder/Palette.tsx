import type { ReactNode } from 'react';
import { isReadable, useBuilder } from '../../store/builder';
import { addAtSelection } from './canvas/actions';
import { startDrag } from './canvas/Dragging';
import { LOOP_PIECES, type Piece, STAGE_PIECES } from './pieces';
import './Palette.css';

export function Palette(): ReactNode {
  const isLocked = !useBuilder(isReadable);
  return (
    <section className="builder-palette card" aria-label="Palette" inert={isLocked} data-builder-part>
      <h2 className="caption">Loops</h2>
      {LOOP_PIECES.map((piece) => (
        <PieceButton key={piece.title} piece={piece} isLocked={isLocked} />
      ))}
      <h2 className="caption">Stages, for inside a loop</h2>
      <div className="builder-stages">
        {STAGE_PIECES.map((piece) => (
          <PieceButton key={piece.title} piece={piece} isLocked={isLocked} />
        ))}
      </div>
    </section>
  );
}

function PieceButton({ piece, isLocked }: { piece: Piece; isLocked: boolean }): ReactNode {
  const { title, about, icon: Icon } = piece;
  return (
    <button
      type="button"
      className="builder-piece pressable"
      aria-label={`Add ${title}`}
      title={about}
      disabled={isLocked}
      onClick={() => addAtSelection(piece)}
      onPointerDown={(event) => startDrag(event, { piece })}
    >
      <Icon />
      <span className="grow">
        {title}
        {'loop' in piece && <span className="faint truncate">{about}</span>}
      </span>
    </button>
  );
}
