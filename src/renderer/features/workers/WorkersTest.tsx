import { PlugZap } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ProjectSettings } from '../../../core/api/models';
import type { WorkersReport } from '../../../core/api/workers';
import { messageOf } from '../../../core/problem';
import { agentTitle, parseAgent } from '../../../core/run/agents';
import { countWords } from '../../../core/run/words';
import { api } from '../../store/api';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { Badge } from '../../ui/Status';
import { listWords } from '../../ui/words';
import './workers.css';

/** With more workers than this, the rest are counted. */
const NAMED = 20;

interface WorkersTestProps {
  address: string;
  settings: ProjectSettings;
  /** Counts the changes to the server's settings. An answer from before the last is not shown. */
  changes: number;
  /** Resolves once those are saved. */
  saved: () => Promise<unknown>;
}

export function WorkersTest({ address, settings, changes, saved }: WorkersTestProps): ReactNode {
  const [last, setLast] = useState<{ changes: number; answer: WorkersReport | string }>();
  const test = async (): Promise<void> => {
    setLast(undefined);
    await saved();
    setLast({ changes, answer: await api.workers.test({ address }).catch(messageOf) });
  };
  const answer = last?.changes === changes ? last.answer : undefined;
  return (
    <>
      <div className="row">
        <Button icon={PlugZap} act={test}>
          Test
        </Button>
        <span className="soft" role="status">
          {typeof answer === 'object' &&
            `Connected ${answer.isEncrypted ? 'with' : 'without'} TLS. ${countWords(answer.workers.length, 'worker')} in “${answer.namespace}”.`}
        </span>
      </div>
      {typeof answer === 'string' && <Notice tone="bad">{answer}</Notice>}
      {typeof answer === 'object' && <Found {...answer} settings={settings} />}
    </>
  );
}

function Found({ workers, version, settings }: WorkersReport & { settings: ProjectSettings }): ReactNode {
  if (workers.length === 0)
    return (
      <Notice tone="attention">{`No worker is there, so a run would wait for one. It has to run Ralph Studio ${version}.`}</Notice>
    );
  const taken = new Set(['scripted', ...workers.flatMap(({ agents }) => agents)]);
  const wanted = [...settings.agents, ...Object.values(settings.roles).flat()];
  const untaken = [...new Set(wanted.flatMap((agent) => parseAgent(agent).kind ?? []))].filter(
    (kind) => !taken.has(kind),
  );
  return (
    <>
      <ul className="workers-found" aria-label="Workers that are there">
        {workers.slice(0, NAMED).map(({ name, agents, isAsking }) => (
          <li key={name}>
            <span>
              <strong>{name}</strong> {!isAsking && <Badge>Busy or gone</Badge>}
            </span>
            <span className="soft">{agents.flatMap(takenWords).join(', ') || 'Only checks'}</span>
          </li>
        ))}
        {workers.length > NAMED && <li className="soft">And {workers.length - NAMED} more</li>}
      </ul>
      {untaken.length > 0 && (
        <Notice tone="attention">{`No worker takes ${listWords(untaken.flatMap(takenWords))}, which this project uses.`}</Notice>
      )}
    </>
  );
}

function takenWords(kind: string): string {
  return { command: 'command agents', acp: 'ACP agents' }[kind] ?? agentTitle(kind);
}
