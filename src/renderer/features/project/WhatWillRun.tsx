import { Fragment, type ReactNode } from 'react';
import type { ProjectSettings } from '../../../core/api/models';
import type { Check } from '../../../core/flow/checks';
import type { Flow } from '../../../core/flow/flow';
import { usesWorkspace } from '../../../core/flow/workspace';
import { agentTitle, commandLineOf, costOf, hasCommandLine, parseAgent } from '../../../core/run/agents';
import { unmeteredNotice } from '../../../core/run/budget';
import { chainOf, rolesOf } from '../../../core/run/chain';
import { budgetWords } from '../../../core/run/words';
import { showProject } from '../../store/navigation';
import { QuietButton } from '../../ui/Button';
import { Badge } from '../../ui/Status';
import { listWords } from '../../ui/words';
import { SetUpChecksButton } from '../proposals/SetUpChecksButton';
import { deliveryOf } from '../settings/deliveries';
import { useSandbox } from '../settings/useSandbox';
import { CheckNames, Commands } from './Commands';
import { PlaceTerms, type PlaceTermsProps } from './PlaceTerms';
import './WhatWillRun.css';

interface WhatWillRunProps extends PlaceTermsProps {
  /** Left out where the commands are shown in full beside it. */
  checks?: Check[];
  /** Where no notice above it offers to set up checks. */
  offersChecks?: boolean;
  /** Further terms and their descriptions. */
  children?: ReactNode;
}

/** Everything that pressing Run would start, and what it may spend. */
export function WhatWillRun({ checks, offersChecks, children, ...place }: WhatWillRunProps): ReactNode {
  const { path, settings } = place.project;
  const chains = chainsFor(settings, place.flow);
  const agents = chains.flatMap(({ chain }) => chain);
  const isInCopy =
    (place.unfinished?.deliver ?? deliveryOf(place.project, place.ownDelivery)) !== 'in-place' &&
    (!place.flow || usesWorkspace(place.flow, 'worktree'));
  // One that was not detected may come from a file in the project, so it is shown before it can run.
  const setUp = isInCopy && (place.setup?.config.setupCommand ?? place.setup?.detected.setupCommand);
  const commands = [
    ...agents.map(parseAgent).map((name) => hasCommandLine(name) && commandLineOf(settings, name)),
    setUp,
    ...(checks ?? []).map(({ command }) => command),
  ].flatMap((command) => command || []);
  const permissions = <Permissions links={agents} settings={settings} isSent={isInCopy && settings.workers !== ''} />;
  return (
    <section className="what-will-run" aria-label="What will run">
      <dl>
        <dt>{agents.length > 1 ? 'Agents' : 'Agent'}</dt>
        {chains.map(({ chain, roles }) => (
          <dd key={chain.join()}>
            {chains.length > 1 && <span className="faint">As {listWords(roles)}: </span>}
            <Links chain={chain} settings={settings} />
            {chains.length === 1 && permissions}
          </dd>
        ))}
        {chains.length > 1 && <dd>{permissions}</dd>}
        {settings.workers && (
          <>
            <dt>Workers</dt>
            <dd>
              <span className="prose">
                {isInCopy
                  ? `Tries and checks go to the workers of ${settings.workers}`
                  : 'Not used, since this work is in your folder itself'}
              </span>
            </dd>
          </>
        )}
        <dt>Budget</dt>
        <dd>
          {budgetWords(settings.runBudgetUsd)} for the run
          <span className="what-will-run-caveat">{unmeteredNotice(agents)}</span>
        </dd>
        {checks && (
          <>
            <dt>Checks</dt>
            <dd>
              <CheckNames checks={checks} />
              {checks.length === 0 && 'None, so the work will not be verified'}
              {offersChecks && place.project.checks.length === 0 && (
                <SetUpChecksButton project={path} variant="ghost" />
              )}
            </dd>
          </>
        )}
        <PlaceTerms {...place} />
        {children}
        {commands.length > 0 && (
          <dd className="what-will-run-commands">
            <Commands commands={commands} startsOpen={Boolean(setUp) && setUp !== place.setup?.detected.setupCommand} />
          </dd>
        )}
      </dl>
      <QuietButton onClick={() => showProject(path, 'settings')}>Change</QuietButton>
    </section>
  );
}

/** Each different chain, with the roles that share it. */
function chainsFor(settings: ProjectSettings, flow: Flow | undefined): { chain: string[]; roles: string[] }[] {
  const choices = { agents: settings.agents, roles: { ...settings.roles, ...flow?.roles } };
  const groups = new Map<string, { chain: string[]; roles: string[] }>();
  for (const role of flow ? rolesOf(flow) : ['developer']) {
    const chain = [...new Set(chainOf(choices, role))];
    groups.set(chain.join(), { chain, roles: [...(groups.get(chain.join())?.roles ?? []), role ?? 'default'] });
  }
  return [...groups.values()];
}

function Links({ chain, settings }: { chain: string[]; settings: ProjectSettings }): ReactNode {
  return chain.map((agent, at) => {
    const name = parseAgent(agent);
    const command = hasCommandLine(name) && commandLineOf(settings, name);
    return (
      <Fragment key={agent}>
        {at > 0 && <span className="faint"> then </span>}
        <span className="prose" title={command || undefined}>
          {agentTitle(agent)}
        </span>
      </Fragment>
    );
  });
}

function Permissions(props: { links: string[]; settings: ProjectSettings; isSent: boolean }): ReactNode {
  const { links, settings, isSent } = props;
  const { isOn } = useSandbox(settings);
  // Whether a worker has a sandbox is for that worker to say.
  if (isSent && !settings.allowAll) return null;
  if (isOn && !isSent) return <span className="faint">works in a sandbox</span>;
  if (settings.allowAll) return <Badge tone="attention">Full permissions</Badge>;
  const isHeld = links.every((agent) => parseAgent(agent).kind !== 'command' && costOf(agent) !== 'free');
  return isHeld && <span className="faint">may edit this project and run its checks</span>;
}
