import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { LoopStatus } from '../../../core/api/flows';
import type { Flow, Loop } from '../../../core/flow/flow';
import { findsOwnWork } from '../../../core/flow/source';
import type { RunSummary } from '../../../core/run/summary';
import { api } from '../../store/api';
import { attempt } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Few } from '../../ui/Few';
import { Notice } from '../../ui/Notice';
import { Section } from '../../ui/Page';
import { LoopsGraph } from '../graph/LoopsGraph';
import { Commands } from '../project/Commands';
import { RunRow } from '../runs/RunRow';
import { SavedField } from '../settings/SavedField';
import { inputLoops } from './inputs';
import { LoopInput } from './LoopInput';
import { Plans } from './Plans';
import { type FlowProps, useLoopStatus } from './useFlow';

/** Names that stay valid as new models come. Any other can be typed. */
const MODELS = ['opus', 'sonnet', 'haiku'];

interface FlowOverviewProps extends FlowProps {
  flow: Flow;
  runs: RunSummary[];
  /** Absent while no run can start. */
  onRunLoop?: (key: string) => void;
  onChange: () => void;
  /** Who would do the work, and for how much. */
  terms: ReactNode;
  /** What the person should know first. */
  children: ReactNode;
}

export function FlowOverview({
  flow,
  runs,
  onRunLoop,
  onChange,
  terms,
  children,
  ...own
}: FlowOverviewProps): ReactNode {
  const { project, detail } = own;
  const inputs = inputLoops(flow);
  const setModel = (loop: Loop, model: string): Promise<boolean> =>
    attempt(() => api.flows.setModel({ project, flow: detail.name, loop: loop.key, model }).then(onChange));

  return (
    <div className="flow-tab column">
      {children}
      <Plans project={project} flow={flow} />
      {inputs.map((loop) => (
        <LoopInput key={loop.key} {...own} loop={loop} />
      ))}
      {inputs.length === 0 && flow.loops.some(findsOwnWork) && (
        <Notice>These loops find their work in their own data files. Fill those in under Files.</Notice>
      )}
      <div className="flow-graph card">
        <LoopsGraph flow={flow} />
      </div>
      <Section title="Loops">
        <ul className="card rows">
          {flow.loops.map((loop, position) => (
            <li key={loop.key} className="loop-row row" aria-label={loop.name}>
              <div className="grow">
                <h3 className="truncate">{loop.name}</h3>
                {detail.status[position] && <Progress flow={detail.name} loaded={detail.status[position]} />}
              </div>
              <SavedField
                draftKey={`model:${project}:${detail.name}:${loop.key}`}
                label="Model"
                placeholder="The agent's default"
                suggestions={MODELS}
                value={loop.model ?? ''}
                onSave={(model) => setModel(loop, model)}
              />
              <Button
                icon={Play}
                aria-label={`Run only ${loop.name}`}
                disabled={!onRunLoop}
                onClick={() => onRunLoop?.(loop.key)}
              >
                Run only this
              </Button>
            </li>
          ))}
        </ul>
      </Section>
      <Section title="Agents and budget">{terms}</Section>
      {runs.length > 0 && (
        <Section title="Runs">
          <div className="card rows">
            <Few rows={runs} first={3}>
              {(run) => <RunRow key={run.id} run={run} />}
            </Few>
          </div>
        </Section>
      )}
      {detail.commands.length > 0 && (
        <Section title="Commands that it runs">
          <Commands commands={detail.commands} />
        </Section>
      )}
    </div>
  );
}

function Progress({ flow, loaded }: { flow: string; loaded: LoopStatus }): ReactNode {
  const { completed, total, active, stage, agents = [] } = useLoopStatus(flow, loaded);
  const working = agents.map((agent) => `${agent.name} on ${agent.activeTask}, ${agent.stage}`);
  if (working.length === 0 && active !== 'none') working.push(`${active}, ${stage}`);
  const words = [total > 0 ? `${completed} of ${total} done` : 'Nothing listed yet', ...working].join(' · ');
  return <p className="faint truncate">{words}</p>;
}
