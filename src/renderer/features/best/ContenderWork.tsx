import { useQuery } from '@tanstack/react-query';
import { Maximize2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Activity } from '../../../core/run/activity';
import { isActive } from '../../../core/run/state';
import { proofOfTask } from '../../../core/run/summary';
import type { Task } from '../../../core/run/task';
import { queries } from '../../store/queries';
import { QuietButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Markdown } from '../../ui/Markdown';
import { Section } from '../../ui/Page';
import { Failed, Loading } from '../../ui/Placeholder';
import { Scroller } from '../../ui/Scroller';
import { Proofs } from '../proof/Proofs';
import { useRunContext } from '../run/context';
import { FramedPatch } from '../run/side/Patch';

const LATEST_LINES = 4;

/** Its proof, its own account, and its changes. */
export function ContenderWork({ activity }: { activity: Activity[] }): ReactNode {
  const { state } = useRunContext();
  const isGoing = isActive(state.status);
  const summary = state.tasks.flatMap((task) => task.summary ?? []).join('\n\n');
  return (
    <>
      {state.tasks.some(proofOfTask) ? (
        <Proofs tasks={state.tasks} />
      ) : isGoing ? (
        <Section title="Just now">
          {[...activity.entries()].slice(-LATEST_LINES).map(([at, { text }]) => (
            <p key={at} className="soft truncate" title={text}>
              {text}
            </p>
          ))}
        </Section>
      ) : (
        <Section title="Proof">
          <p className="soft">None: the work was not finished.</p>
        </Section>
      )}
      <Section title="In its own words">
        {summary ? (
          <Scroller label="Summary" className="best-text">
            <Markdown>{summary}</Markdown>
          </Scroller>
        ) : (
          <p className="soft">{isGoing ? 'Nothing yet.' : 'It gave no summary.'}</p>
        )}
      </Section>
      {isGoing ? (
        <Section title="Changes">
          <p className="soft">They are shown when it has ended.</p>
        </Section>
      ) : (
        state.tasks.map((task) => <Changes key={task.key} task={task} />)
      )}
    </>
  );
}

function Changes({ task }: { task: Task }): ReactNode {
  const { state, ref } = useRunContext();
  const [isEnlarged, setEnlarged] = useState(false);
  const { data, error, refetch } = useQuery(queries.runs.diff.queryOptions({ input: { ...ref, item: task.key } }));
  if (error) return <Failed title="The changes could not be read" message={error.message} onRetry={refetch} />;
  if (!data) return <Loading />;
  if (!data.patch.trim()) {
    return (
      <Section title="Changes">
        <p className="soft">It changed nothing.</p>
      </Section>
    );
  }
  const patch = (
    <>
      {data.cut && <p className="faint">This is the first megabyte of a larger change.</p>}
      <FramedPatch>{data.patch}</FramedPatch>
    </>
  );
  const enlarge = (
    <QuietButton icon={Maximize2} onClick={() => setEnlarged(true)}>
      Enlarge
    </QuietButton>
  );
  return (
    <Section title="Changes" extra={enlarge}>
      {patch}
      {isEnlarged && (
        <Dialog title={`Changes by ${state.spec.contender?.name}`} wide onClose={() => setEnlarged(false)}>
          {patch}
        </Dialog>
      )}
    </Section>
  );
}
