import { RefreshCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FlowEntry } from '../../../core/api/flows';
import { chainOf, rolesOf } from '../../../core/run/chain';
import { useReadiness } from '../../store/readiness';
import { Button, QuietButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { listWords } from '../../ui/words';
import { Chain } from './Chain';
import { offeredAgents, usesScriptedAgent } from './offeredAgents';
import { ROLES, SECOND_OPINION } from './roles';
import type { SettingsProps } from './useSettings';
import './AgentSettings.css';

export function AgentSettings({ flows, ...props }: SettingsProps & { flows: FlowEntry[] }): ReactNode {
  const { settings } = props.project;
  const readiness = useReadiness();
  const [isSample] = useState(usesScriptedAgent(settings));
  const offered = offeredAgents(settings, isSample);
  const shared = { ...props, offered, readiness: readiness.data };

  const usersOf = (role: string): string[] =>
    flows.filter(({ flow }) => flow && rolesOf(flow).includes(role)).map(({ name }) => name);
  const named = flows.flatMap(({ flow }) => (flow ? rolesOf(flow) : [])).filter((role) => role !== undefined);
  const purposes = settings.secondOpinion ? new Map([...ROLES, [SECOND_OPINION.role, SECOND_OPINION.purpose]]) : ROLES;
  // Its agents are remembered while it is switched off.
  const chosen = Object.keys(settings.roles).filter((role) => role !== SECOND_OPINION.role);
  const roles = new Set([...purposes.keys(), ...named, ...chosen]);
  const setRole = (role: string, chain: string[]): Promise<boolean> => {
    const { [role]: _replaced, ...others } = settings.roles;
    return props.save({ roles: chain.length > 0 ? { ...others, [role]: chain } : others });
  };

  return (
    <>
      {readiness.error && <Notice tone="bad">{readiness.error.message}</Notice>}
      <div className="card rows">
        <Role name="Default" purpose="For every role without its own">
          <Chain {...shared} name="Default" chain={settings.agents} onChange={(agents) => props.save({ agents })} />
        </Role>
        {[...roles].map((role) => {
          const name =
            role === SECOND_OPINION.role ? SECOND_OPINION.title : role.charAt(0).toUpperCase() + role.slice(1);
          const chain = chainOf(settings, role);
          const users = usersOf(role);
          const purpose = purposes.get(role) ?? (users.length > 0 ? `In ${listWords(users)}` : 'In no flow');
          const overriding = flows.filter(({ flow }) => flow && Object.hasOwn(flow.roles, role));
          return (
            <Role key={role} name={name} purpose={purpose}>
              {chain === settings.agents ? (
                <div className="row">
                  <span className="soft grow">Same as the default</span>
                  <Button size="small" onClick={() => setRole(role, [...chain])}>
                    Choose its own
                  </Button>
                </div>
              ) : (
                <Chain
                  {...shared}
                  name={name}
                  chain={chain}
                  onChange={(changed) => setRole(role, changed)}
                  onReset={() => setRole(role, [])}
                />
              )}
              {overriding.length > 0 && (
                <p className="faint prose">
                  Not in {listWords(overriding.map((flow) => flow.name))}, where the flow names its own agents.
                </p>
              )}
            </Role>
          );
        })}
      </div>
      <QuietButton
        className="roles-recheck"
        icon={RefreshCw}
        busy={readiness.isFetching}
        onClick={() => readiness.refetch()}
      >
        Check the agents again
      </QuietButton>
    </>
  );
}

function Role({ name, purpose, children }: { name: string; purpose: string; children: ReactNode }): ReactNode {
  return (
    <section className="role" aria-label={name}>
      <div>
        <h3 className="prose">{name}</h3>
        <p className="faint prose">{purpose}</p>
      </div>
      <div className="stack">{children}</div>
    </section>
  );
}
