import { useQuery } from '@tanstack/react-query';
import { ReactFlowProvider } from '@xyflow/react';
import { type ReactNode, useState } from 'react';
import { usePanelRef } from 'react-resizable-panels';
import { keyOf, openBuilder, useBuilder } from '../../store/builder';
import { type BuilderTarget, showProject } from '../../store/navigation';
import { Button } from '../../ui/Button';
import { Failed, Loading } from '../../ui/Placeholder';
import { Split, SplitHandle, SplitPanel } from '../../ui/Split';
import { BuilderHeader } from './BuilderHeader';
import { BuilderCanvas } from './canvas/BuilderCanvas';
import { EditorPanel } from './EditorPanel';
import { Inspector } from './inspector/Inspector';
import { Palette } from './Palette';
import './BuilderScreen.css';

const EDITORS_SIZE = '36%';

export function BuilderScreen({ project, kind, name }: BuilderTarget): ReactNode {
  const { error, refetch } = useQuery({
    queryKey: ['builder', project, kind, name],
    // What it opens goes to the builder's store, and a query has to answer with something.
    queryFn: () => openBuilder({ project, kind, name }).then(() => null),
  });
  const isOpen = useBuilder(({ target }) => target && keyOf(target) === keyOf({ project, kind, name }));
  if (error) {
    return (
      <Failed title={`This ${kind} could not be opened`} message={error.message} onRetry={refetch}>
        <Button onClick={() => showProject(project, `${kind}s`)}>Back to the {kind}s</Button>
      </Failed>
    );
  }
  if (!isOpen) return <Loading />;
  return (
    <div className="builder headed">
      <BuilderHeader project={project} />
      <main>
        <Split orientation="horizontal">
          <SplitPanel id="work" minSize={560}>
            <Split orientation="vertical">
              <SplitPanel id="board" minSize={160}>
                <div className="builder-board">
                  <Palette />
                  <ReactFlowProvider>
                    <BuilderCanvas />
                  </ReactFlowProvider>
                </div>
              </SplitPanel>
              <SplitHandle label="Resize the editors" />
              <Editors />
            </Split>
          </SplitPanel>
          <SplitHandle label="Resize the inspector" />
          <SplitPanel id="inspector" defaultSize={300} minSize={260} groupResizeBehavior="preserve-pixel-size">
            <Inspector />
          </SplitPanel>
        </Split>
      </main>
    </div>
  );
}

function Editors(): ReactNode {
  const panel = usePanelRef();
  const [isLarge, setLarge] = useState(false);
  return (
    <SplitPanel
      id="editors"
      panelRef={panel}
      defaultSize={EDITORS_SIZE}
      minSize={40}
      onResize={({ asPercentage }) => setLarge(asPercentage > 60)}
    >
      <EditorPanel isLarge={isLarge} onResize={() => panel.current?.resize(isLarge ? EDITORS_SIZE : '100%')} />
    </SplitPanel>
  );
}
