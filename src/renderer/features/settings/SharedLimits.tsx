import { type ReactNode, useState } from 'react';
import { type SharedLimits as Limits, MOST_AGENTS, sharedLimitsSchema } from '../../../core/api/board';
import { parseDollars } from '../../../core/formats/dollars';
import { budgetWords, dollarWords } from '../../../core/run/words';
import { api } from '../../store/api';
import { attempt } from '../../store/useAction';
import { useBoard } from '../../store/useBoard';
import { Notice } from '../../ui/Notice';
import { refuseDollars } from './BudgetSettings';
import { SavedField } from './SavedField';

function refuseCount(text: string): string | undefined {
  const isFit = sharedLimitsSchema.safeParse({ agents: Number(text) }).success;
  return isFit ? undefined : `Write a whole number from 1 to ${MOST_AGENTS}.`;
}

export function SharedLimits({ onSaved }: { onSaved: () => void }): ReactNode {
  const { data: board, error } = useBoard();
  // The board takes a moment to show a change, and the next one has to build on it.
  const [saved, setSaved] = useState<Limits>();
  if (!board) return error && <Notice tone="bad">{error}</Notice>;
  const { agents, dailyBudgetUsd } = saved ?? board;
  const save = (limits: Limits): Promise<boolean> =>
    attempt(async () => {
      await api.board.configure(limits);
      setSaved(limits);
      onSaved();
    });
  return (
    <div className="settings-grid">
      <SavedField
        draftKey="agentsAtATime"
        label="Agents at a time"
        hint="Runs past it queue. Home shows the queue, and changes its order."
        value={String(agents)}
        refuse={refuseCount}
        onSave={(text) => save({ agents: Number(text), dailyBudgetUsd })}
      />
      <SavedField
        draftKey="dailyBudgetUsd"
        label="Daily budget"
        hint={`${dollarWords(board.spentTodayUsd)} spent today. At the end of it, runs wait for midnight.`}
        placeholder="None"
        value={dailyBudgetUsd ? budgetWords(dailyBudgetUsd) : ''}
        refuse={(text) => (text.trim() ? refuseDollars(text) : undefined)}
        onSave={(text) => save({ agents, dailyBudgetUsd: parseDollars(text) })}
      />
    </div>
  );
}
