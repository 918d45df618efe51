import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { LoopInput } from '../../../core/api/loop';
import { queries } from '../../store/queries';
import { Dialog } from '../../ui/Dialog';
import { Output } from '../../ui/Output';
import { Failed, Loading } from '../../ui/Placeholder';
import { CheckNames } from './Commands';
import { SkillBadges } from './LoopTerms';

export function LoopPreviewDialog({ request, onClose }: { request: LoopInput; onClose: () => void }): ReactNode {
  const { data, error, refetch } = useQuery(queries.loop.preview.queryOptions({ input: request }));
  return (
    <Dialog wide title="What the agent would be told" onClose={onClose}>
      {error && <Failed title="This run could not start" message={error.message} onRetry={refetch} />}
      {!error && !data && <Loading />}
      {data && (
        <>
          <div className="what-will-run loop-preview">
            <dl>
              <dt>Skills</dt>
              <dd>
                <SkillBadges skills={data.skills} />
              </dd>
              <dt>Checks</dt>
              <dd>
                {data.stages.map(({ name, checks }, at) => (
                  <span key={name}>
                    {data.stages.length > 1 && <span className="faint">{at > 0 ? `then ${name}` : name} </span>}
                    <CheckNames checks={checks} />
                    {checks.length === 0 && 'None'}
                  </span>
                ))}
              </dd>
            </dl>
          </div>
          <Output label="Prompt" tall>
            {data.prompt}
          </Output>
        </>
      )}
    </Dialog>
  );
}
