import { type ReactNode, useContext } from 'react';
import type { Project } from '../../../core/api/models';
import { unmeteredNotice } from '../../../core/run/budget';
import { type Choices, choicesSchema } from '../../../core/schedule/schedule';
import { useReadiness } from '../../store/readiness';
import { Checkbox } from '../../ui/Field';
import { Notice } from '../../ui/Notice';
import { ProjectSaved } from '../project/context';
import { Chain } from '../settings/Chain';
import { DeliveryFields } from '../settings/DeliveryFields';
import { offeredAgents, usesScriptedAgent } from '../settings/offeredAgents';
import { useSettings } from '../settings/useSettings';
import '../settings/AgentSettings.css';

interface ChoiceFieldsProps {
  project: Project;
  choices: Choices;
  /** Its runs may have several tasks that stand alone. */
  mayPart: boolean;
  onChange: (choices: Choices) => void;
}

/** Where the schedule's runs differ from the project's settings. */
export function ChoiceFields(props: ChoiceFieldsProps): ReactNode {
  const { project, choices, mayPart, onChange } = props;
  const { settings } = project;
  const change = (changed: Choices): void => onChange({ ...choices, ...changed });
  const unmetered = unmeteredNotice(choices.agents ?? settings.agents);
  return (
    <>
      <DeliveryFields project={project} delivery={choices} mayPart={mayPart} onChange={change} />
      <Checkbox
        label="Get a second opinion"
        hint="Another agent writes tests from each task’s text."
        checked={choices.secondOpinion ?? settings.secondOpinion}
        onChange={(secondOpinion) => change({ secondOpinion })}
      />
      <Checkbox
        label="Let tests that already fail go on failing"
        hint="Otherwise the run may wait for you to decide."
        checked={choices.excusesFailing ?? false}
        onChange={(excusesFailing) => change({ excusesFailing })}
      />
      <Checkbox
        label="Use other agents than in Settings"
        checked={choices.agents !== undefined}
        onChange={(isOwn) => change({ agents: isOwn ? settings.agents : undefined })}
      />
      {choices.agents && <OwnAgents {...props} agents={choices.agents} />}
      {unmetered && <Notice tone="attention">{unmetered}</Notice>}
      {Object.keys(choices).some((name) => !(name in choicesSchema.shape)) && (
        <Notice>It also keeps the options that it was given on the command line.</Notice>
      )}
    </>
  );
}

function OwnAgents({ agents, choices, onChange, ...props }: ChoiceFieldsProps & { agents: string[] }): ReactNode {
  const { project, save } = useSettings(props.project, useContext(ProjectSaved));
  const readiness = useReadiness();
  return (
    <section className="column" aria-label="Agents">
      <Chain
        name="Schedule"
        chain={agents}
        project={project}
        save={save}
        offered={offeredAgents(project.settings, usesScriptedAgent(project.settings))}
        readiness={readiness.data}
        onChange={async (changed) => {
          onChange({ ...choices, agents: changed });
          return true;
        }}
      />
    </section>
  );
}
