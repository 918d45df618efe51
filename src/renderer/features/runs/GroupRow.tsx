import type { ReactNode } from 'react';
import { type ContenderRun, contendersOf, pickOf } from '../../../core/best/group';
import type { RunSummary } from '../../../core/run/summary';
import { showComparison } from '../../store/navigation';
import { Badge } from '../../ui/Status';
import { agoWords, listWords } from '../../ui/words';
import { GroupBadge } from '../best/GroupBadge';
import { PullsBadge } from '../pulls/PullBadge';
import { RunRow } from './RunRow';

/** The first of each best of several stands for its group. */
export function oneForEachGroup(runs: RunSummary[]): RunSummary[] {
  const groups = new Set<string>();
  return runs.filter(({ contender }) => !contender || (!groups.has(contender.group) && groups.add(contender.group)));
}

/** A run or, if it is one of several, its whole group. `among` has all the runs of its project. */
export function RunOrGroupRow({ run, among }: { run: RunSummary; among: RunSummary[] }): ReactNode {
  if (!run.contender) return <RunRow run={run} />;
  const { group, title, of } = run.contender;
  const contenders = contendersOf(among, group);
  const pulls = pickOf(contenders)?.pulls;
  return (
    <button type="button" className="run-row row pressable" onClick={() => showComparison(run.project, group)}>
      <span className="grow">
        <strong className="truncate">{title}</strong>
        <span className="faint truncate">
          {agoWords(run.startedAt)} · {agentWords(contenders)}
        </span>
      </span>
      <Badge>Best of {of}</Badge>
      {pulls && <PullsBadge pulls={pulls} />}
      <GroupBadge contenders={contenders} />
    </button>
  );
}

function agentWords(contenders: ContenderRun[]): string {
  const picked = pickOf(contenders);
  return picked ? `${picked.contender.name} was picked` : listWords(contenders.map(({ contender }) => contender.name));
}
