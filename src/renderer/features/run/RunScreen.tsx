import { type ReactNode, useState } from 'react';
import { RECORDING_FLOW } from '../../../core/formats/shared-files';
import { showHome, showProject } from '../../store/navigation';
import { type RunView, useRun } from '../../store/useRun';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { Failed, Loading } from '../../ui/Placeholder';
import { Split, SplitHandle, SplitPanel } from '../../ui/Split';
import { OutOfReach } from '../away/Whereabouts';
import { WithPreview } from '../preview/WithPreview';
import { Proposal } from '../proposals/Proposal';
import { type Details, JobDialog } from '../replay/JobDialog';
import { ReplayBar } from '../replay/ReplayBar';
import { useReplay } from '../replay/useReplay';
import { Review } from '../review/Review';
import { useReviewView } from '../review/ReviewSwitch';
import { RecordingScreen } from '../sharing/RecordingScreen';
import { RunContext, type RunContextValue } from './context';
import { GraphPane } from './panes/GraphPane';
import { TerminalGrid } from './panes/TerminalGrid';
import { TerminalPane } from './panes/TerminalPane';
import { GRID, usePanes } from './panes/usePanes';
import { QuestionsAbove } from './QuestionsAbove';
import { RunHeader } from './RunHeader';
import { SidePanel } from './side/SidePanel';
import { Timeline } from './Timeline';
import './RunScreen.css';

type RunScreenProps = RunContextValue['ref'] & {
  /** It came from a file, and is shown only as a replay. */
  isFromElsewhere?: boolean;
};

export function RunScreen({ project, run, isFromElsewhere }: RunScreenProps): ReactNode {
  const { view, error, reload } = useRun(project, run);
  if (error !== undefined) {
    return (
      <Failed title="This run could not be shown" message={error} onRetry={reload}>
        {isFromElsewhere ? (
          <Button onClick={showHome}>Home</Button>
        ) : (
          <Button onClick={() => showProject(project, 'runs')}>Back to the runs</Button>
        )}
      </Failed>
    );
  }
  if (view && isFromElsewhere && view.state.spec.flow.name === RECORDING_FLOW)
    return <RecordingScreen view={view} project={project} run={run} />;
  return view ? <Run view={view} project={project} run={run} isFromElsewhere={isFromElsewhere} /> : <Loading />;
}

function Run({ view, isFromElsewhere = false, ...ref }: RunScreenProps & { view: RunView }): ReactNode {
  const { state, activity, replay, startReplay } = useReplay(view, ref, isFromElsewhere);
  const review = useReviewView(view.state, replay, isFromElsewhere);
  const { breakdown } = view;
  const [details, setDetails] = useState<Details>();
  const panes = usePanes(state, view.state);
  const [opening, setOpening] = useState<{ task?: string }>({});
  const { loops } = state.spec.flow;
  const hasTaskFile = loops.some((loop) => loop.taskFile);
  const [openedLoop, setOpenedLoop] = useState(hasTaskFile && loops.length === 1 ? loops[0]?.key : undefined);

  const graph = <GraphPane sizing={panes.sizingOf('graph')} openedLoop={openedLoop} onOpenLoop={setOpenedLoop} />;
  const maximised = panes.terminals.find((pane) => pane.sizing.isMaximised);
  const work = (): ReactNode => {
    if (panes.sizingOf('graph').isMaximised) return graph;
    if (panes.sizingOf(GRID).isMaximised) return <TerminalGrid panes={panes.terminals} />;
    if (maximised) return <TerminalPane pane={maximised} />;
    return (
      <Split orientation="vertical">
        <SplitPanel
          id="graph"
          defaultSize={hasTaskFile && loops.every((loop) => loop.maxAgents <= 5) ? '38%' : 212}
          minSize={140}
          groupResizeBehavior={hasTaskFile ? 'preserve-relative-size' : 'preserve-pixel-size'}
        >
          {graph}
        </SplitPanel>
        <SplitHandle label="Resize the graph" />
        <SplitPanel id="terminals" minSize={160}>
          <TerminalGrid panes={panes.terminals} />
        </SplitPanel>
      </Split>
    );
  };

  return (
    <RunContext
      value={{
        state,
        ref,
        openJob: panes.openJob,
        openTask: (task) => setOpening({ task }),
        openedTask: opening.task,
        openTry: (session, aspect) => setDetails({ session, aspect }),
        causes: view.history.causes,
        replay,
        isReadOnly: replay !== undefined,
        isFromElsewhere,
      }}
    >
      <div className="run headed">
        <div>
          <RunHeader onReplay={startReplay} review={review} />
          {breakdown && <Notice tone="bad">{breakdown}</Notice>}
          {view.state.settings.host && !isFromElsewhere && <OutOfReach runRef={ref} />}
          <Proposal />
        </div>
        <main>
          {review.isShown ? (
            <WithPreview>{(tools) => <Review onLeave={review.hide} tools={tools} />}</WithPreview>
          ) : (
            <QuestionsAbove>
              <Split>
                <SplitPanel id="work" minSize={520}>
                  <div className="run-work">
                    {work()}
                    <Timeline />
                  </div>
                </SplitPanel>
                <SplitHandle label="Resize the side panel" />
                <SplitPanel id="side" defaultSize={356} minSize={310} groupResizeBehavior="preserve-pixel-size">
                  <SidePanel activity={activity} opening={opening} />
                </SplitPanel>
              </Split>
            </QuestionsAbove>
          )}
        </main>
        {replay && !review.isShown && <ReplayBar />}
        {details && (
          <JobDialog
            state={view.state}
            history={view.history}
            details={details}
            onClose={() => setDetails(undefined)}
          />
        )}
      </div>
    </RunContext>
  );
}
