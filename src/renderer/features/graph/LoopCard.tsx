import { type Node, type NodeProps, Position } from '@xyflow/react';
import { ChevronRight, FileText, Lock, type LucideIcon, ScanSearch, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Loop, Stage } from '../../../core/flow/flow';
import { runsStages, stageNamesOf } from '../../../core/flow/source';
import { IconButton } from '../../ui/Button';
import { STATUSES, type Status, StatusIcon } from '../../ui/Status';
import { type Port, Ports, port } from './Ports';
import { type FlowProgress, STEP_LOOKS, stageTitle, stepsOf } from './steps';
import './LoopCard.css';

export const CARD = { width: 190, heading: 52, row: 30, foot: 8 };

const BY_URGENCY: Status[] = [
  'waiting',
  'failed',
  'running',
  'interrupted',
  'paused',
  'stopped',
  'unchanged',
  'unchecked',
  'checked',
  'proven',
  'passed',
  'done',
];

export interface StageRow {
  name: string;
  rules: { icon: LucideIcon; words: string }[];
  /** Absent when the flow is not running. */
  status?: Status;
  note?: string;
}

export type LoopCardNode = Node<{ loop: Loop; note?: string; rows: StageRow[]; onOpen?: () => void }, 'card'>;

export function mostUrgent<Look extends { status?: Status }>(looks: Look[]): Look | undefined {
  return BY_URGENCY.flatMap((status) => looks.filter((look) => look.status === status))[0];
}

/** What the engine holds this stage to, the most telling first. */
export function rulesOf({
  check,
  approve,
  choose,
  findings,
  document,
  readOnly,
  freeze,
  secondOpinion,
}: Stage): StageRow['rules'] {
  return [
    (approve !== false || choose) && { icon: STEP_LOOKS.approve.icon, words: choose ? 'You choose' : 'You approve' },
    check && { icon: STEP_LOOKS.check.icon, words: `The checks have to ${check.expect}` },
    secondOpinion && check?.expect === 'pass' && { icon: Users, words: 'With a second opinion' },
    findings && { icon: ScanSearch, words: 'A review with findings' },
    document !== undefined && { icon: FileText, words: `Writes: ${document}` },
    (readOnly || freeze !== undefined) && {
      icon: Lock,
      words: readOnly ? 'Cannot change files' : `Cannot change what ${freeze} wrote`,
    },
  ].filter((rule) => typeof rule === 'object');
}

/** Stages that the prompt goes through by itself are only names, so a run shows the one stage that the engine repeats. */
export function rowsOf(loop: Loop, progress?: FlowProgress): StageRow[] {
  const names = stageNamesOf(loop);
  if (!runsStages(loop) && names.length && !progress) return names.map((name) => ({ name, rules: [] }));
  return loop.stages.map((stage) => {
    const steps = progress && stepsOf(loop, stage).map((kind) => progress.step(loop, stage, kind));
    return { name: stageTitle(stage), rules: rulesOf(stage), ...(steps && (mostUrgent(steps) ?? { status: 'todo' })) };
  });
}

export function agentWords({ maxAgents }: Loop): string {
  return maxAgents > 1 ? `Up to ${maxAgents} agents` : 'One agent';
}

export function cardHeight(rows: number): number {
  return CARD.heading + rows * CARD.row + CARD.foot;
}

export function LoopTitle({ name, note }: { name: string; note: string }): ReactNode {
  return (
    <span className="loop-title grow">
      <strong className="truncate">{name}</strong>
      <span className="faint truncate">{note}</span>
    </span>
  );
}

export function StageLine({ name, rules, status, note }: StageRow): ReactNode {
  return (
    <span
      className="stage-line row"
      style={{ height: CARD.row }}
      title={[note, ...rules.map((rule) => rule.words)].filter(Boolean).join('\n')}
      data-status={status}
      data-tone={STATUSES[status ?? 'todo'].tone}
    >
      {status && <StatusIcon status={status} label={STATUSES[status].word} />}
      <span className="grow truncate">{name}</span>
      {rules.map(({ icon: Icon, words }) => (
        <Icon key={words} className="loop-card-rule" role="img" aria-label={words} />
      ))}
    </span>
  );
}

/** Where links meet a card: level with its heading, or below it on the way to another round. */
export function cardPorts(height: number, outSize?: number): Port[] {
  return [
    port('in', 'target', Position.Left, 0, CARD.heading / 2),
    port('out', 'source', Position.Right, CARD.width, CARD.heading / 2, outSize),
    port('again', 'source', Position.Bottom, CARD.width * 0.65, height),
    port('back', 'target', Position.Bottom, CARD.width * 0.35, height),
  ];
}

export function LoopCard({ data: { loop, note, rows, onOpen }, height = 0 }: NodeProps<LoopCardNode>): ReactNode {
  return (
    <section className="loop-card raised" aria-label={loop.name}>
      <div className="row" style={{ height: CARD.heading }}>
        <LoopTitle name={loop.name} note={note || agentWords(loop)} />
        {onOpen && (
          <IconButton label={`Open the tasks of ${loop.name}`} icon={ChevronRight} className="nopan" onClick={onOpen} />
        )}
      </div>
      <ol>
        {rows.map((row) => (
          <li key={row.name}>
            <StageLine {...row} />
          </li>
        ))}
      </ol>
      <Ports ports={cardPorts(height)} />
    </section>
  );
}
