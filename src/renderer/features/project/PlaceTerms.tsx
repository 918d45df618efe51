import { type ReactNode, useContext } from 'react';
import type { Delivery, Project, TaskSetup } from '../../../core/api/models';
import type { Flow } from '../../../core/flow/flow';
import { usesWorkspace } from '../../../core/flow/workspace';
import { setUpWords } from '../../../core/run/command-words';
import type { Deliver } from '../../../core/run/spec';
import type { RunSummary } from '../../../core/run/summary';
import { countWords } from '../../../core/run/words';
import { BareSelect, optionsOf } from '../../ui/Field';
import { PullTerms } from '../pulls/PullTerms';
import { DELIVERY_LABEL, DELIVERY_OPTIONS, deliveryOf, WITHOUT_GIT } from '../settings/deliveries';
import { useSettings } from '../settings/useSettings';
import { ProjectSaved } from './context';

/** With more files than this, they are counted and not named. */
const NAMED_FILES = 3;

export interface PlaceTermsProps {
  project: Project;
  /** Without one, the work is the developer's alone. */
  flow?: Flow;
  /** Absent until it has been read. */
  setup: TaskSetup | undefined;
  /** The run that would go on, in place of a new one. */
  unfinished?: RunSummary;
  /** Only for a single task: what was chosen for it alone. */
  ownDelivery?: Delivery;
}

/** The rows of "What will run" that say where the work goes, and how an agent's copy of the project is set up. */
export function PlaceTerms({ project: saved, flow, setup, unfinished, ownDelivery }: PlaceTermsProps): ReactNode {
  const { project, save } = useSettings(saved, useContext(ProjectSaved));
  const deliver = unfinished?.deliver ?? deliveryOf(project, ownDelivery);
  const isClassic = flow !== undefined && usesWorkspace(flow, 'folder');
  if (flow && !usesWorkspace(flow, 'worktree') && deliver !== 'pr') {
    return (
      <>
        <dt>Work</dt>
        <dd>In your folder itself, as classic loops always do</dd>
      </>
    );
  }
  const whyOwn = ownDelivery?.deliver && 'For this task only, as chosen under Options.';
  const whyFixed = project.lack === 'git' ? WITHOUT_GIT : unfinished ? 'The unfinished run keeps to this.' : whyOwn;
  return (
    <>
      <dt>Work</dt>
      <dd>
        {whyFixed ? (
          <>
            {DELIVERY_OPTIONS[deliver].title} <span className="faint">{whyFixed}</span>
          </>
        ) : (
          <BareSelect
            label={DELIVERY_LABEL}
            title={DELIVERY_OPTIONS[deliver].description}
            value={deliver}
            onChange={(picked) => save({ deliver: picked as Deliver })}
          >
            {optionsOf(Object.values(DELIVERY_OPTIONS).map(({ value, title }) => [value, title]))}
          </BareSelect>
        )}
        {isClassic && deliver !== 'in-place' && (
          <span className="what-will-run-caveat">
            {deliver === 'pr'
              ? 'Classic loops work in your folder itself, so choose another place to run this flow.'
              : 'Classic loops work in your folder itself all the same.'}
          </span>
        )}
      </dd>
      {deliver === 'pr' && !isClassic && (
        <PullTerms
          project={project}
          save={save}
          own={ownDelivery}
          mayPart={flow ? flow.loops.length === 1 && flow.loops.some(({ taskFile }) => taskFile) : !ownDelivery}
          isSettled={unfinished !== undefined}
        />
      )}
      {setup && deliver !== 'in-place' && <SetUp {...setup} />}
    </>
  );
}

function SetUp({ config, detected }: TaskSetup): ReactNode {
  const { setupCommand = detected.setupCommand, copyFiles = detected.copyFiles } = config;
  if (!setupCommand && copyFiles.length === 0) return null;
  const copied = copyFiles.length > NAMED_FILES ? countWords(copyFiles.length, 'ignored file') : copyFiles.join(', ');
  return (
    <>
      <dt>Set-up</dt>
      <dd>
        {setupCommand && <span title={setupCommand}>{setUpWords(setupCommand)}</span>}
        {copied && <span className="faint prose">copies {copied}</span>}
      </dd>
    </>
  );
}
