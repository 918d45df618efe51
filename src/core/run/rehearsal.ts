import type { Loop, Stage } from '../flow/flow';
import { runsStages } from '../flow/source';

export const FATES = ['pass', 'fail-once', 'fail'] as const;
export type Fate = (typeof FATES)[number];

/** What the person wants of one stage. A stage without a direction passes. */
export interface Direction {
  loop: string;
  stage: string;
  fate: Fate;
}

export function fateOf(directions: Direction[], place: Omit<Direction, 'fate'>): Fate {
  return directions.find(({ loop, stage }) => loop === place.loop && stage === place.stage)?.fate ?? 'pass';
}

export function withDirection(directions: Direction[], next: Direction): Direction[] {
  return [...directions.filter(({ loop, stage }) => loop !== next.loop || stage !== next.stage), next];
}

export type Pitfall = 'review' | 'check' | 'approval' | 'agent';

/** Where a stage that is told to fail does so. One that only commits has no such place. */
export function pitfallOf({ findings, check, approve, choose, agent }: Stage): Pitfall | undefined {
  if (findings?.blocking.length) return 'review';
  if (check) return 'check';
  if (approve || choose) return 'approval';
  return agent && !findings ? 'agent' : undefined;
}

/** What happens when the stage fails, for the person. */
export function failureWords(loops: Loop[], loop: Loop, stage: Stage): string {
  if (!runsStages(loop)) return 'The tracker stays open, so it goes round again';
  const pitfall = pitfallOf(stage);
  if (!pitfall) return 'Nothing here can fail';
  const fixer = pitfall === 'review' && loops.find(({ key }) => key === stage.findings?.loop);
  if (fixer) return `Its findings become tasks of ${fixer.name}`;
  const cause = {
    review: 'The review finds a fault',
    check: stage.check?.expect === 'fail' ? 'The check passes too soon' : 'The check fails',
    approval: 'You send it back',
    agent: 'The agent gives up',
  }[pitfall];
  return `${cause}, then ${stage.onFail === stage.name ? 'it tries again' : `on to ${stage.onFail}`}`;
}
