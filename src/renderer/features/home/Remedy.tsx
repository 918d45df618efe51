import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Readiness } from '../../../core/api/models';
import type { Computer } from '../../../core/computers/types';
import { api, desktop } from '../../store/api';
import { noteToolsChanged } from '../../store/readiness';
import { attempt } from '../../store/useAction';
import { Button, QuietButton } from '../../ui/Button';
import { type Status, StatusBadge } from '../../ui/Status';
import { ACTIONS, showSetup } from './SetupDialog';

const LOOKS: Record<Readiness['status'], [Status, string]> = {
  ready: ['passed', 'Ready'],
  'signed-out': ['waiting', 'Not signed in'],
  missing: ['failed', 'Not installed'],
  unavailable: ['waiting', 'Not available'],
};

export function ReadinessBadge({ status }: Pick<Readiness, 'status'>): ReactNode {
  const [look, word] = LOOKS[status];
  return <StatusBadge status={look}>{word}</StatusBadge>;
}

export function Remedy({ tool, computer }: { tool: Readiness; computer?: Computer }): ReactNode {
  const { id, title, status, remedy } = tool;
  const locate = async (): Promise<void> => {
    const program = await desktop.pickProgram(title);
    if (program) await api.setup.choose({ tool: id, program }).then(noteToolsChanged);
  };
  return (
    <div className="remedy wrap">
      {remedy && (
        <Button
          size="small"
          icon={remedy.command ? ACTIONS[remedy.action].icon : ExternalLink}
          onClick={() =>
            remedy.command ? showSetup({ ...tool, remedy }, computer) : attempt(() => desktop.openLink(remedy.url))
          }
        >
          {ACTIONS[remedy.action].button}
        </Button>
      )}
      {status === 'missing' && !computer && <QuietButton act={locate}>Choose the program…</QuietButton>}
    </div>
  );
}

/** A sign-in that has expired still looks ready, and on another computer there is no other way to make it again. */
export function SignInAgain({ tool, computer }: { tool: Readiness; computer: Computer }): ReactNode {
  const { status, remedy } = tool;
  if (status !== 'ready' || remedy?.action !== 'sign-in') return null;
  return <QuietButton onClick={() => showSetup({ ...tool, remedy }, computer)}>Sign in again</QuietButton>;
}

/** The program that the person pointed at, and the way to take that back. */
export function ChosenProgram({ tool, program }: { tool: string; program: string }): ReactNode {
  return (
    <div className="remedy wrap">
      <span className="grow truncate faint" title={program}>
        {program}
      </span>
      <QuietButton act={() => api.setup.choose({ tool }).then(noteToolsChanged)}>Stop using it</QuietButton>
    </div>
  );
}
