import type { ReactNode } from 'react';
import type { Draft } from '../../../core/builder/draft';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';

interface TwoVersionsProps {
  mine: Draft;
  theirs: Draft;
  onKeepMine: () => void;
  onTakeTheirs: () => void;
  onClose: () => void;
}

/** The files of `draft` that differ from `other`'s, line by line. */
function linesOf(draft: Draft, other: Draft): string[] {
  const prompts = Object.entries(draft.loops).filter(([key, { prompt }]) => prompt !== other.loops[key]?.prompt);
  const parts = [
    ...prompts.map(([key, { prompt }]) => `── The prompt of ${key}\n${prompt}`),
    ...(draft.yaml === other.yaml ? [] : [`── Loops and stages\n${draft.yaml}`]),
  ];
  return parts.join('\n').split(/\r?\n/);
}

export function TwoVersions({ mine, theirs, onKeepMine, onTakeTheirs, onClose }: TwoVersionsProps): ReactNode {
  const own = linesOf(mine, theirs);
  const onDisk = linesOf(theirs, mine);
  return (
    <Dialog title={`This ${mine.kind} was changed elsewhere`} wide onClose={onClose}>
      <p className="soft">
        Nothing has been saved yet. If you save yours, the other goes to the trash. If you take the other, Undo brings
        yours back.
      </p>
      <div className="builder-versions abreast">
        <Version title="Your version" lines={own} others={new Set(onDisk)} />
        <Version title="The version on disk" lines={onDisk} others={new Set(own)} />
      </div>
      <div className="dialog-actions">
        <Button onClick={onTakeTheirs}>Take the one on disk</Button>
        <Button variant="primary" onClick={onKeepMine}>
          Save mine
        </Button>
      </div>
    </Dialog>
  );
}

function Version({ title, lines, others }: { title: string; lines: string[]; others: Set<string> }): ReactNode {
  return (
    <section className="stack" aria-label={title}>
      <h3>{title}</h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it */}
      <pre className="prose framed" tabIndex={0}>
        {[...lines.entries()].map(([at, line]) =>
          others.has(line) ? `${line}\n` : <mark key={at}>{`${line}\n`}</mark>,
        )}
      </pre>
    </section>
  );
}
