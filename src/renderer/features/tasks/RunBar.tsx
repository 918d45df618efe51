import { Eye, Play, SlidersHorizontal, StepForward } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Project, TaskPreview } from '../../../core/api/models';
import { isActive } from '../../../core/run/state';
import { countWords, statusWords } from '../../../core/run/words';
import { api } from '../../store/api';
import { showRun, watchRun } from '../../store/navigation';
import { useFormAction } from '../../store/useAction';
import { useRunOn } from '../../store/useRunOn';
import { showTaskSetup } from '../../store/useTaskSetup';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { StatusBadge } from '../../ui/Status';
import { RunOnSelect } from '../away/RunOnSelect';
import { WhatWillRun } from '../project/WhatWillRun';
import { runStatus } from '../runs/runStatus';
import { ScheduleButton } from '../schedules/ScheduleButton';
import { deliveryOf } from '../settings/deliveries';
import { RunSettings } from './RunSettings';
import type { OpenTaskFile } from './useTaskPlan';

interface RunBarProps {
  project: Project;
  plan: TaskPreview;
  open: OpenTaskFile;
}

/** What a run would start, and the ways to start it. */
export function RunBar({ project, plan, open }: RunBarProps): ReactNode {
  const { unfinished, batches, tasks } = plan;
  const setup = open.setup.error ? undefined : open.setup.data;
  const [isConfiguring, setConfiguring] = useState(false);
  const { host } = useRunOn(project.path);
  const start = useFormAction(async (nextBatchOnly: boolean) => {
    watchRun(project.path, await api.tasks.run({ ...open.request, nextBatchOnly, host }));
  });
  const trouble = open.setup.error?.message ?? start.refusal;
  const canStart = setup !== undefined && !project.obstacle && !start.busy && tasks.length > 0;
  const isInPlace = (unfinished?.deliver ?? deliveryOf(project)) === 'in-place';
  // A waiting run goes on by its answer, which is given on its own screen.
  const isWatched = unfinished !== undefined && (isActive(unfinished.status) || unfinished.status === 'waiting');

  return (
    <footer>
      {trouble && <Notice tone="bad">{trouble}</Notice>}
      <WhatWillRun project={project} checks={project.checks} offersChecks setup={setup} unfinished={unfinished} />
      <div className="workbench-actions wrap">
        <Button icon={SlidersHorizontal} disabled={!setup} onClick={() => setConfiguring(true)}>
          Run settings
        </Button>
        <span className="faint grow truncate">
          {tasks.length > 0 && batches.length === 0
            ? tasks.some(({ heldBack }) => heldBack)
              ? 'No task can start now.'
              : 'Every task is finished.'
            : setup && `${countWords(isInPlace ? 1 : setup.config.maxParallel, 'agent')} at once`}
        </span>
        {unfinished && (
          <button type="button" title="Open this run" onClick={() => showRun(project.path, unfinished.id)}>
            <StatusBadge status={runStatus(unfinished)}>
              {statusWords(unfinished)}, {unfinished.settled} of {unfinished.total}
            </StatusBadge>
          </button>
        )}
        {!isWatched && <RunOnSelect project={project.path} />}
        <ScheduleButton
          project={project}
          request={{ ...open.request, kind: 'tasks' }}
          disabled={Boolean(project.obstacle)}
        />
        {isWatched ? (
          <Button variant="primary" icon={Eye} onClick={() => showRun(project.path, unfinished.id)}>
            Open the run
          </Button>
        ) : (
          <>
            <Button
              icon={StepForward}
              title="Run only the tasks that can start now, then pause"
              disabled={!canStart || batches.length === 0}
              onClick={() => start.run(true)}
            >
              Run the next batch
            </Button>
            <Button
              variant="primary"
              icon={Play}
              disabled={!canStart || (batches.length === 0 && !unfinished)}
              busy={start.busy}
              onClick={() => start.run(false)}
            >
              {unfinished ? 'Continue the run' : 'Run'}
            </Button>
          </>
        )}
      </div>
      {isConfiguring && setup && (
        <RunSettings
          project={project.path}
          config={setup.config}
          onSaved={(saved) => showTaskSetup(project.path, saved)}
          onClose={() => setConfiguring(false)}
        />
      )}
    </footer>
  );
}
