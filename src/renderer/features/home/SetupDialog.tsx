import { Download, ExternalLink, LogIn, type LucideIcon } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { create } from 'zustand';
import type { Readiness, RemedyAction } from '../../../core/api/models';
import type { Computer } from '../../../core/computers/types';
import { messageOf } from '../../../core/problem';
import { desktop } from '../../store/api';
import { noteToolsChanged, useIsChecking, useLastReadiness } from '../../store/readiness';
import { attempt } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { CopyButton } from '../../ui/CopyButton';
import { Confirm, Dialog } from '../../ui/Dialog';
import { Disclosure } from '../../ui/Disclosure';
import { Notice } from '../../ui/Notice';
import { Code } from '../../ui/Output';
import { LEAVE_KEY } from '../terminal/typing';
import { runInTerminal } from './setupTerminal';
import { noteToolsChangedOn, useToolsOn } from './toolsOn';
import '../terminal/JobTerminal.css';
import './SetupDialog.css';

type Tool = Readiness & Required<Pick<Readiness, 'remedy'>>;

interface Action {
  icon: LucideIcon;
  button: string;
  title: string;
  about: string;
  /** The same, for another computer. */
  aboutThere: string;
  /** What the tool is afterwards. */
  outcome: string;
}

export const ACTIONS: Record<RemedyAction, Action> = {
  install: {
    icon: Download,
    button: 'Install',
    title: 'Install',
    about: 'This downloads it and installs it on this computer, in the way that its maker provides.',
    aboutThere: 'This downloads it and installs it over there, in the way that its maker provides.',
    outcome: 'installed',
  },
  'sign-in': {
    icon: LogIn,
    button: 'Sign in',
    title: 'Sign in to',
    about: 'This starts its own sign-in, which may open your browser. Nothing that you type here is recorded.',
    aboutThere:
      'This starts its own sign-in over there. If it shows a link, open that here. Nothing that you type is recorded, and no sign-in is copied from this computer.',
    outcome: 'signed in',
  },
};

/** Kept apart from the button that asked, which goes away as soon as the tool is ready. */
const useSetup = create<{ tool?: Tool; computer?: Computer }>(() => ({}));

export function showSetup(tool: Tool | undefined, computer?: Computer): void {
  useSetup.setState({ tool, computer });
}

export function useIsSettingUp(): boolean {
  return useSetup(({ tool }) => tool !== undefined);
}

export function SetupDialog(): ReactNode {
  const { tool, computer } = useSetup();
  return tool && <Setup key={tool.remedy.action} asked={tool} computer={computer} />;
}

function Setup({ asked, computer }: { asked: Tool; computer?: Computer }): ReactNode {
  const { id, title } = asked;
  const { action } = asked.remedy;
  const [here, isCheckingHere, there] = [useLastReadiness(), useIsChecking(), useToolsOn(computer)];
  const tool = (computer ? there.data : here)?.find((each) => each.id === id) ?? asked;
  const { command = '', url, hint } = tool.remedy?.action === action ? tool.remedy : asked.remedy;
  const isChecking = computer ? there.isFetching : isCheckingHere;
  const host = useRef<HTMLDivElement>(null);
  const [tries, setTries] = useState(0);
  const [ending, setEnding] = useState<{ failure?: string }>();
  const [isLeaving, setLeaving] = useState(false);
  const isRunning = tries > 0 && !ending;
  const words = ACTIONS[action];

  useEffect(() => {
    if (!tries || !host.current) return undefined;
    const abort = new AbortController();
    void runInTerminal(host.current, { tool: id, action, computer }, abort.signal)
      .then(
        (code) => (code === 0 ? undefined : `It failed, with exit code ${code}. The text above says why.`),
        messageOf,
      )
      .then(async (failure) => {
        await (computer ? noteToolsChangedOn(computer) : noteToolsChanged());
        if (!abort.signal.aborted) setEnding({ failure });
      });
    return () => abort.abort();
  }, [tries, id, action, computer]);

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
  // The check decides: an installer that could not be downloaded ends as if all were well.
  const isThere = tool.status === 'ready' || (action === 'install' && tool.status === 'signed-out');
  // A sign-in that has expired looks ready before it is made again.
  const isDone = !isRunning && isThere && (asked.status !== 'ready' || (ending !== undefined && !ending.failure));
  const isInVain = ending !== undefined && !isDone && (ending.failure !== undefined || !isChecking);
  const next = isDone && tool.status === 'signed-out' && tool.remedy;

  return (
    <Dialog
      title={`${words.title} ${title}${computer ? ` on ${computer.name}` : ''}`}
      wide={tries > 0}
      extra={link('Instructions', url)}
      onClose={leave}
    >
      <p className="soft">
        {computer ? words.aboutThere : words.about} {hint}
      </p>
      <Disclosure line="Details">
        <div className="row">
          <Code>{command}</Code>
          <CopyButton label="Copy the command" text={command} />
        </div>
      </Disclosure>
      {tool.lacksNpm && (
        <Notice tone="attention" action={link('Get Node.js', 'https://nodejs.org/en/download')}>
          {title} needs {computer ? `npm, which is not on ${computer.name}` : 'Node.js, which is not on this computer'}.
          Install that first, then come back here.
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
                {isRunning ? `Running. Type here if it asks; ${LEAVE_KEY} leaves the terminal.` : 'Ended'}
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
      {isInVain && (
        <Notice tone="bad">
          {ending.failure ??
            `${title} is not ${words.outcome} yet. If another window has opened, finish there. Otherwise the text above says why.`}
        </Notice>
      )}
      {isDone && (
        <Notice>
          {title} is {words.outcome}. {next && 'It needs an account before it can work.'}
        </Notice>
      )}
      {!isRunning && (
        <div className="dialog-actions">
          <Button variant={isDone && !next ? 'primary' : undefined} onClick={close}>
            {isDone ? 'Done' : 'Cancel'}
          </Button>
          {next && (
            <Button variant="primary" icon={LogIn} onClick={() => showSetup({ ...tool, remedy: next }, computer)}>
              Sign in
            </Button>
          )}
          {!isDone && (
            <Button variant="primary" disabled={tool.lacksNpm} onClick={start}>
              {ending ? 'Try again' : `${words.button} now`}
            </Button>
          )}
        </div>
      )}
      {isLeaving && isRunning && (
        <Confirm
          title="End it before it has finished?"
          action="End it"
          onConfirm={close}
          onClose={() => setLeaving(false)}
        >
          It is still running. You can start it again later.
        </Confirm>
      )}
    </Dialog>
  );
}
