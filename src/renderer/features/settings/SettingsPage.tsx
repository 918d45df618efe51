import { type ReactNode, useState } from 'react';
import type { FlowEntry } from '../../../core/api/flows';
import type { Project } from '../../../core/api/models';
import { type SettingsGroup, useNavigation } from '../../store/navigation';
import { Page } from '../../ui/Page';
import { StatusBadge } from '../../ui/Status';
import { ComputerSettings } from '../computers/ComputerSettings';
import { ForgeSettings } from '../forge/ForgeSettings';
import { LinearKeyField } from '../project/LinearKeyField';
import { ThemeSwitch } from '../theme/ThemeSwitch';
import { AgentSettings } from './AgentSettings';
import { BudgetSettings } from './BudgetSettings';
import { CheckSettings } from './CheckSettings';
import { CommandAgents } from './CommandAgents';
import { CopySettings } from './CopySettings';
import { DeliverySettings } from './DeliverySettings';
import { DELIVERY_LABEL } from './deliveries';
import { KeptCopies } from './KeptCopies';
import { ProofSettings } from './ProofSettings';
import { SandboxSettings } from './SandboxSettings';
import { ServerSettings } from './ServerSettings';
import { SharedLimits } from './SharedLimits';
import { TimeoutSettings } from './TimeoutSettings';
import { useSettings } from './useSettings';
import { WebhookSettings } from './WebhookSettings';
import { WorkerSettings } from './WorkerSettings';
import './SettingsPage.css';

export function SettingsPage({
  project,
  flows,
  onChange,
}: {
  project: Project;
  flows: FlowEntry[];
  onChange: (project: Project) => void;
}): ReactNode {
  const { isSaved, ...settings } = useSettings(project, onChange);
  const [isCopySaved, setCopySaved] = useState(false);
  const copies = { project: project.path, onSaved: () => setCopySaved(true) };
  return (
    <Page
      title="Settings"
      lead="For this project. Changes are saved as you make them, and apply when a run starts or resumes."
    >
      <Group
        title="Agents"
        lead="The first does the work. When it is at its limit, signed out or failing, the next takes over. Drag to change the order."
      >
        <AgentSettings {...settings} flows={flows} />
      </Group>
      <Group
        title="Budgets"
        lead="The most that agents may spend, in US dollars. Where an agent reports only tokens, the cost is an estimate."
      >
        <BudgetSettings {...settings} />
      </Group>
      <Group
        title="All runs together"
        lead="For every project, and for runs begun on the command line. A change counts at once."
      >
        <SharedLimits onSaved={copies.onSaved} />
      </Group>
      <Group title="Permissions" lead="What agents, checks and hooks can get at.">
        <SandboxSettings {...settings} />
      </Group>
      <Group
        title="Checks"
        lead="Ralph Studio runs these itself after each try. Work counts as done only when they pass."
      >
        <CheckSettings {...settings} />
        <ProofSettings {...settings} />
      </Group>
      <Group title={DELIVERY_LABEL} lead="For new runs. Classic loops always work in your folder itself.">
        <DeliverySettings {...settings} />
      </Group>
      <Group
        title="GitHub, Gitea and Linear"
        lead="For pull requests, and for issues as tasks. A sign-in holds for every project on that server."
      >
        <ForgeSettings project={project.path} />
        <LinearKeyField />
      </Group>
      {project.lack !== 'git' && (
        <Group
          id="copies"
          title="Copies of the project"
          lead="Each agent works in a copy, which is kept for the next run. How one is set up is saved in .ralph/config.yaml."
        >
          <CopySettings {...copies} />
          <KeptCopies {...copies} />
        </Group>
      )}
      <Group title="Workers" lead="Other computers can take this project’s tries and checks, from a Temporal server.">
        <WorkerSettings {...settings} onSaved={copies.onSaved} />
      </Group>
      <Group
        title="Computers"
        lead="A run that you send to another computer goes on while this one sleeps. For every project."
      >
        <ComputerSettings />
      </Group>
      <Group
        title="ACP agents"
        lead="Any agent that speaks the Agent Client Protocol. Give it a name, then choose it above."
      >
        <CommandAgents {...settings} kind="acp" />
      </Group>
      <Group title="Command agents" lead="Any other agent that you can start. Give it a name, then choose it above.">
        <CommandAgents {...settings} kind="command" />
      </Group>
      <Group title="Time limits" lead="An agent that reaches one is stopped, and its try is started again.">
        <TimeoutSettings {...settings} />
      </Group>
      <Group
        title="Webhook"
        lead="Sends a message to Slack or ntfy when a run needs you or ends, so that it reaches your phone. For every project."
      >
        <WebhookSettings onSaved={copies.onSaved} />
      </Group>
      <Group
        title="REST API"
        lead="Lets scripts and other tools work with flows. These settings hold for every project."
      >
        <ServerSettings />
      </Group>
      <Group title="Appearance" lead="For every project. System follows your computer’s light or dark setting.">
        <ThemeSwitch />
      </Group>
      <div className="settings-saved" role="status">
        {(isSaved || isCopySaved) && <StatusBadge status="done">Saved</StatusBadge>}
      </div>
    </Page>
  );
}

interface GroupProps {
  id?: SettingsGroup;
  title: string;
  lead: string;
  children: ReactNode;
}

function goTo(group: HTMLElement | null): void {
  group?.focus({ preventScroll: true });
  group?.scrollIntoView();
}

function Group({ id, title, lead, children }: GroupProps): ReactNode {
  const isWanted = useNavigation(({ place }) => id !== undefined && place.screen === 'project' && place.group === id);
  return (
    <section className="settings-group stack" aria-label={title} {...(isWanted && { ref: goTo, tabIndex: -1 })}>
      <div>
        <h2>{title}</h2>
        <p className="soft">{lead}</p>
      </div>
      {children}
    </section>
  );
}
