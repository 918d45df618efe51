import type { ReactNode, Ref } from 'react';
import type { Comparison } from '../../../core/api/best';
import { canBePicked, pickOf, standingOf } from '../../../core/best/group';
import { RANKING_WORDS } from '../../../core/best/ranking';
import { screenshotsIn, withoutScreenshots } from '../../../core/formats/screenshots';
import { isActive } from '../../../core/run/state';
import { Disclosure } from '../../ui/Disclosure';
import { Scroller } from '../../ui/Scroller';
import { Thumbnails } from '../screenshots/Thumbnails';

/** What is proposed and why, or what came of the pick. */
export function Outcome({
  project,
  comparison,
  ref,
}: {
  project: string;
  comparison: Comparison;
  ref: Ref<HTMLDivElement>;
}): ReactNode {
  const [headline, detail] = wordsOf(comparison);
  return (
    <div className="best-outcome card">
      <div ref={ref} role="status" aria-label="Outcome" tabIndex={-1}>
        <h2 className="prose">{headline}</h2>
        <p className="soft prose">{detail}</p>
      </div>
      <div>
        <Disclosure line={<span className="grow">What was asked</span>}>
          <Scroller label="The task" className="best-text prose">
            {withoutScreenshots(comparison.task)}
          </Scroller>
          <Thumbnails project={project} names={screenshotsIn(comparison.task)} />
        </Disclosure>
        <Disclosure line={<span className="grow">How the best is chosen</span>}>
          <p className="soft">{RANKING_WORDS}</p>
        </Disclosure>
      </div>
    </div>
  );
}

function wordsOf({ contenders, proposal }: Comparison): [headline: string, detail: string] {
  const standing = standingOf(contenders);
  const picked = pickOf(contenders);
  if (picked) {
    const { name } = picked.contender;
    if (picked.undone) return [`The work of ${name} was added, then undone`, 'Each run stays as a replay.'];
    if (picked.deliver === 'pr')
      return [`The work of ${name} was picked for a pull request`, 'Its run shows where that stands.'];
    if (standing === 'added')
      return [`The work of ${name} is in your project`, 'The others stay as replays, with their changes.'];
    return isActive(picked.status)
      ? [`Adding the work of ${name}`, 'If your project has changed meanwhile, the work is checked again first.']
      : [`The work of ${name} is not in your project yet`, 'Go on with it below, or discard it to pick another.'];
  }
  if (standing === 'none-picked')
    return [
      'None of these was picked',
      'Nothing of theirs is in your project. Each stays as a replay, with its changes.',
    ];

  const isEarly = standing === 'working';
  const proposed = contenders.find(({ id }) => id === proposal?.run)?.contender.name;
  if (proposal) {
    return isEarly
      ? [`Best so far: ${proposed}`, `${proposal.reason} Picking now stops those that are still at work.`]
      : [`Proposed: ${proposed}`, proposal.reason];
  }
  if (isEarly) return ['The agents are at work', 'Your project stays as it is until you pick one of the results.'];
  return contenders.some(canBePicked)
    ? ['None is proposed', 'No check has verified any of this work. Look it over, and pick one yourself or none.']
    : ['None has finished work to add', 'Help one of them on below, or pick none.'];
}
