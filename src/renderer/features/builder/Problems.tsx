import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DraftProblem } from '../../../core/builder/draft';
import { showProblem, useBuilder } from '../../store/builder';
import { Empty } from '../../ui/Placeholder';

export const SEVERITY_LOOKS = {
  error: { icon: CircleAlert, tone: 'bad' },
  warning: { icon: TriangleAlert, tone: 'attention' },
} as const;

export function Problems(): ReactNode {
  const problems = useBuilder((state) => state.problems);
  if (problems.length === 0) return <Empty icon={CircleCheck} title="No problems" />;
  return (
    <ul aria-label="Problems">
      {[...problems.entries()].map(([at, problem]) => (
        <ProblemLine key={at} problem={problem} />
      ))}
    </ul>
  );
}

function ProblemLine({ problem }: { problem: DraftProblem }): ReactNode {
  const loop = useBuilder(({ outline }) => outline.flow.loops.find(({ key }) => key === problem.loop)?.name);
  const { icon: Icon, tone } = SEVERITY_LOOKS[problem.severity];
  return (
    <li>
      <button
        type="button"
        className="builder-problem with-icon pressable"
        data-tone={tone}
        onClick={() => showProblem(problem)}
      >
        <Icon role="img" aria-label={problem.severity} />
        <span className="grow prose">{problem.message}</span>
        <span className="faint">{[loop, problem.stage].filter(Boolean).join(' › ')}</span>
      </button>
    </li>
  );
}
