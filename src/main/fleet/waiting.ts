// Says why a run's steps are not being taken.
import type { ActivityExecutionDescription } from '@temporalio/client';
import { version } from '../../../package.json';
import { LACKING, queueOf, type Skill } from '../../core/fleet/names';
import { AGENT_KINDS } from '../../core/run/agents';
import type { Temporal } from './temporal';

const QUEUED_MS = 3000;
const SILENT_MS = 10_000;

export class Waiting {
  /** When each queue was last seen to be served, or asked about. */
  private readonly lookedAt = new Map<Skill, number>();

  constructor(
    private readonly temporal: Temporal,
    private readonly warn: (message: string) => void,
  ) {}

  async seen(skill: Skill, description: ActivityExecutionDescription): Promise<void> {
    const { address, sdk } = this.temporal;
    const failure = await description.getLastFailure();
    if (failure instanceof sdk.ApplicationFailure && failure.type === LACKING) this.warn(failure.message);
    const now = Date.now();
    if (description.runState !== 'SCHEDULED' || !this.lookedAt.has(skill)) this.lookedAt.set(skill, now);
    if (now - (this.lookedAt.get(skill) ?? now) < QUEUED_MS) return;
    this.lookedAt.set(skill, now);
    if (await this.temporal.isPolled(queueOf(version, skill))) return;
    const [what, needs] =
      skill === 'checks'
        ? ['checks', '']
        : [`tries for ${titleOf(skill)}`, ', with that agent installed and signed in'];
    this.warn(
      `No worker at ${address} is free to take ${what}, so the run waits for one. It has to run Ralph Studio ${version}${needs}.`,
    );
  }

  checkServer(): void {
    const { address, silentSince = Infinity } = this.temporal;
    if (Date.now() - silentSince > SILENT_MS)
      this.warn(`The Temporal server at ${address} stopped answering. The run goes on when it is back.`);
  }
}

function titleOf(kind: keyof typeof AGENT_KINDS): string {
  return AGENT_KINDS[kind].title.replace(/^The /, 'the ');
}
