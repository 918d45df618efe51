import type { ReactNode } from 'react';
import { runCheckWords } from '../../../../core/run/command-words';
import { summarise } from '../../../../core/run/summary';
import { type CheckResult, hasPassed } from '../../../../core/run/task';
import { countWords } from '../../../../core/run/words';
import { Section } from '../../../ui/Page';
import { StatusIcon } from '../../../ui/Status';
import { SetUpChecksForRun } from '../../proposals/SetUpChecksButton';
import { useRunContext } from '../context';

/** Each command that judged the final work, and how it went. It opens to the output, a failure's first. */
export function Evidence(): ReactNode {
  const { state, openJob } = useRunContext();
  const results = state.tasks.flatMap((task) => task.checks);
  const commands = [...new Set(results.map(({ command }) => command))];
  const passedStatus = summarise(state).isProven ? 'passed' : 'done';
  return (
    <Section title="Evidence">
      {commands.length === 0 && <p className="soft">No check has judged this work.</p>}
      {commands.length === 0 && (
        <div className="wrap">
          <SetUpChecksForRun />
        </div>
      )}
      {commands.map((command) => {
        const own = results.filter((result) => result.command === command).sort((a, b) => b.session - a.session);
        const failed = own.filter((result) => !hasPassed(result));
        const counted: CheckResult[] = failed.length > 0 ? failed : own;
        return (
          <button
            key={command}
            type="button"
            className="side-line row pressable-flush"
            title={command}
            onClick={() => openJob(counted[0]?.session ?? 0)}
          >
            <StatusIcon status={failed.length > 0 ? 'failed' : passedStatus} />
            <span className="grow truncate">{runCheckWords(state, command)}</span>
            <span className="faint">
              {failed.length > 0 ? 'Failed' : 'Passed'}
              {state.tasks.length > 1 && ` for ${countWords(counted.length, 'task')}`}
            </span>
          </button>
        );
      })}
    </Section>
  );
}
