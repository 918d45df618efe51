import { ExternalLink } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { create } from 'zustand';
import type { Readiness, RemedyAction } from '../../../core/api/models';
import { messageOf } from '../../../core/problem';
import { desktop } from '../../store/api';
import { noteToolsChanged } from '../../store/readiness';
import { attempt } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { CopyButton } from '../../ui/CopyButton';
import { Confirm, Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { Code } from '../../ui/Output';
import { LEAVE_KEY } from '../terminal/typing';
import { runInTerminal } from './setupTerminal';
import '../terminal/JobTerminal.css';
import './SetupDialog.css';

type Tool = Readiness & Required<Pick<Readiness, 'remedy'>>;

export const ACTION_WORDS: Record<RemedyAction, { button: string; title: string; about: string }> = {
  install: { button: 'Install', title: 'Install', about: 'It downloads the program and installs it on this computer.' },
  'sign-in': {
    button: 'Sign in',
    title: 'Sign in to',
    about: 'It may open your browser. Nothing that you type here is recorded.',
  },
};

/** Kept apart from the button that asked, which goes away as soon as the tool is ready. */
const useSetup = create<{ tool?: Tool }>(() => ({}));

export function showSetup(tool: Tool | undefined): void {
  useSetup.setState({ tool });
}

export function SetupDialog(): ReactNode {
  const { tool } = useSetup();
  return tool && <Setup {...tool} />;
}

function Setup({ id, title, lacksNpm, remedy: { action, command = '', url, hint } }: Tool): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const [tries, setTries] = useState(0);
  const [ending, setEnding] = useState<{ failure?: string }>();
  const [isLeaving, setLeaving] = useState(false);
  const isRunning = tries > 0 && !ending;
  const words = ACTION_WORDS[action];

  useEffect(() => {
    if (!tries || !host.current) return undefined;
    const abort = new AbortController();
    void runInTerminal(host.current, { tool: id, action }, abort.signal)
      .then(
        (code) => (code === 0 ? undefined : `The command failed with exit code ${code}. Its output says why.`),
        messageOf,
      )
      .then((failure) => {
        if (!abort.signal.aborted) setEnding({ failure });
        noteToolsChanged();
      });
    return () => abort.abort();
  }, [tries, id, action]);

  const start = (): void => {
    setEnding(undefined);
    setTries(tries + 1);
  };
  const close = (): void => showSetup(undefined);
  const leave = (): void => (isRunning ? setLeaving(true) : close());
  const link = (label: string, address: string): ReactNode => (
    <Button size="small" icon={ExternalLink} onClick={() => attempt(() => desktop.openLink(address))}>
      {label}
    </Button>
  );
  const isDone = ending && !ending.failure;

  return (
    <Dialog title={`${words.title} ${title}`} wide={tries > 0} extra={link('Instructions', url)} onClose={leave}>
      <p className="soft">
        This is its maker’s own command. {words.about} {hint}
      </p>
      <div className="row">
        <Code>{command}</Code>
        <CopyButton label="Copy the command" text={command} />
      </div>
      {lacksNpm && (
        <Notice tone="attention" action={link('Get Node.js', 'https://nodejs.org/en/download')}>
          It needs npm, which comes with Node.js. Install that first, then start Ralph Studio again.
        </Notice>
      )}
      {tries > 0 && (
        <section className="setup-terminal framed" aria-label="Terminal">
          <div className="job-terminal">
            <div className="job-screen">
              <div ref={host} />
            </div>
            <div className="try-bar row">
              <span className="grow" role="status">
                {isRunning
                  ? `Running. Type here if it asks; ${LEAVE_KEY} leaves the terminal.`
                  : isDone
                    ? 'Finished'
                    : 'Failed'}
              </span>
              {isRunning && (
                <Button size="small" onClick={leave}>
                  Stop
                </Button>
              )}
            </div>
          </div>
        </section>
      )}
      {ending?.failure && <Notice tone="bad">{ending.failure}</Notice>}
      {!isRunning && (
        <div className="dialog-actions">
          <Button variant={isDone ? 'primary' : undefined} onClick={close}>
            {isDone ? 'Done' : 'Cancel'}
          </Button>
          {!isDone && (
            <Button variant="primary" disabled={lacksNpm} onClick={start}>
              {ending ? 'Try again' : 'Run this command'}
            </Button>
          )}
        </div>
      )}
      {isLeaving && isRunning && (
        <Confirm title="End the command?" action="End it" onConfirm={close} onClose={() => setLeaving(false)}>
          It is still running. You can start it again later.
        </Confirm>
      )}
    </Dialog>
  );
}
