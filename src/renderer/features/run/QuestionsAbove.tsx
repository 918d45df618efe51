import { type ReactNode, useEffect, useRef } from 'react';
import { Split, SplitHandle, SplitPanel, usePanelRef } from '../../ui/Split';
import { useRunContext } from './context';
import { hasCards, NeedsYou } from './side/NeedsYou';

/** The most of the height that the cards take by themselves. */
const SHARES = { working: 0.48, idle: 0.7 };

/** What the person has to decide, at the full width of the screen, above the rest of it. */
export function QuestionsAbove({ children }: { children: ReactNode }): ReactNode {
  const { state, isReadOnly } = useRunContext();
  const isAsking = !isReadOnly && hasCards(state, 'decisions');
  const pace = state.jobs.some(({ status }) => status === 'running') ? 'working' : 'idle';
  return (
    <Split orientation="vertical">
      {isAsking && <Band share={SHARES[pace]} />}
      <SplitPanel id="below-questions" minSize={150}>
        <div className="below-questions" data-squeezed={isAsking ? pace : undefined}>
          {children}
        </div>
      </SplitPanel>
    </Split>
  );
}

/** As tall as its cards, up to its share, until the person sizes it. */
function Band({ share }: { share: number }): ReactNode {
  const panel = usePanelRef();
  const cards = useRef<HTMLDivElement>(null);
  const isSizedByHand = useRef(false);
  useEffect(() => {
    const [content, screen] = [cards.current, cards.current?.closest('main')];
    if (!content || !screen) return undefined;
    let frame = 0;
    const fit = (): void => {
      if (!isSizedByHand.current)
        panel.current?.resize(Math.min(content.offsetHeight + 1, screen.clientHeight * share));
    };
    const observer = new ResizeObserver(() => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(fit);
    });
    for (const each of [content, screen]) observer.observe(each);
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
    };
  }, [panel, share]);
  const noteHand = (): void => {
    isSizedByHand.current = true;
  };
  return (
    <>
      <SplitPanel id="questions" panelRef={panel} defaultSize="25%" minSize={70}>
        <div ref={cards}>
          <NeedsYou cards="decisions" />
        </div>
      </SplitPanel>
      <SplitHandle
        label="Resize the questions"
        onPointerDown={noteHand}
        onKeyDownCapture={({ key }) => /^(Arrow|Home|End)/.test(key) && noteHand()}
      />
    </>
  );
}
