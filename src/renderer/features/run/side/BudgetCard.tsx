import { type FormEvent, type ReactNode, useState } from 'react';
import { parseDollars } from '../../../../core/formats/dollars';
import type { RunState } from '../../../../core/run/state';
import { budgetWords, dollarWords } from '../../../../core/run/words';
import { api } from '../../../store/api';
import { useAction } from '../../../store/useAction';
import { Button } from '../../../ui/Button';
import { TextField } from '../../../ui/Field';
import { StatusIcon } from '../../../ui/Status';
import { refuseDollars } from '../../settings/BudgetSettings';
import { useRunContext } from '../context';

const TITLE = 'The budget is used up';

/** The budget that allows this much on top of what was spent, which can be beyond the present one. */
export function budgetAbove({ spentUsd, settings }: RunState, more: number): number {
  return Math.ceil(Math.max(spentUsd, settings.runBudgetUsd) * 100 - 1e-6) / 100 + more;
}

export function BudgetCard(): ReactNode {
  const { state, ref } = useRunContext();
  const { spentUsd, settings } = state;
  const [text, setText] = useState(budgetWords(Math.max(1, Math.round(settings.runBudgetUsd / 2))));
  const more = parseDollars(text);
  const runBudgetUsd = more && budgetAbove(state, more);
  const resume = useAction(() => api.runs.resume({ ...ref, runBudgetUsd }));
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    void resume.run();
  };
  return (
    <article aria-label={TITLE}>
      <form className="needs-you-card card stack" data-tone="attention" onSubmit={submit}>
        <h2 className="row">
          <StatusIcon status="waiting" />
          {TITLE}
        </h2>
        <p>
          This run has spent {dollarWords(spentUsd)} of its {budgetWords(settings.runBudgetUsd)}. Its work is kept, and
          no agent starts until you allow more.
        </p>
        <TextField
          label="How much more"
          value={text}
          error={refuseDollars(text)}
          hint={runBudgetUsd && `That makes ${budgetWords(runBudgetUsd)}, for this run only.`}
          onChange={setText}
        />
        <div className="side-actions wrap">
          <Button type="submit" variant="primary" busy={resume.busy} disabled={!more}>
            Allow {more && budgetWords(more)} more
          </Button>
          <Button act={() => api.runs.stop(ref)}>Stop here</Button>
        </div>
      </form>
    </article>
  );
}
