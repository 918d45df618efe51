// One run's place on the git remote that its engine and its workers share.
import { setTimeout as sleep } from 'node:timers/promises';
import { ForgeTrouble } from '../../core/forge/trouble';
import { inPieces } from '../../core/formats/text';
import { Problem } from '../../core/problem';
import { textAt } from '../system/git/commits';
import {
  commitOfText,
  fetchCommits,
  leaveCommits,
  leftCommits,
  removeCommits,
  type Shelf,
  TEXT_FILE,
} from '../system/git/exchange';
import { type Checkout, withEnv } from '../system/git/git';
import { sshOf } from '../system/git/network';
import { FALLBACK_IDENTITY } from '../workspace/places';

/** Below what forges take as one file, and what git's output may hold. */
const PIECE_LENGTH = 8 * 2 ** 20;
const REFS_AT_ONCE = 200;
const PAUSES_MS = [500, 2000, 8000];

/** The remote may well be back later. */
export class RemoteAway extends Problem {}

export class Depot {
  /** By commit: it is on both sides once this has resolved. */
  private readonly shared = new Map<string, Promise<void>>();
  private removing: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly checkout: Checkout,
    private readonly shelf: Shelf,
  ) {}

  static async open(checkout: Checkout, target: string, run: string): Promise<Depot> {
    const own = withEnv(checkout, { ...FALLBACK_IDENTITY, ...(await sshOf(checkout)) });
    return new Depot(own, { remote: { target }, folder: `refs/ralph-studio/${run}` });
  }

  send(commits: string[]): Promise<void> {
    return this.share(commits, async (lacking) => {
      await this.removing;
      await leaveCommits(this.checkout, this.shelf, lacking);
    });
  }

  /** `known` are commits of this side that they are likely to build on. */
  bring(commits: string[], known: string[] = []): Promise<void> {
    return this.share(commits, (lacking) => fetchCommits(this.checkout, this.shelf, lacking, known));
  }

  /** The one way for whatever is too long for a payload, in either direction. */
  async pack(text: string): Promise<string[]> {
    const parcel: string[] = [];
    for (const piece of inPieces(text, PIECE_LENGTH)) parcel.push(await commitOfText(this.checkout, piece));
    await this.send(parcel);
    return parcel;
  }

  async unpack(parcel: string[]): Promise<string> {
    await this.bring(parcel);
    const pieces: string[] = [];
    for (const commit of parcel) pieces.push((await textAt(this.checkout, commit, TEXT_FILE)) ?? '');
    return pieces.join('');
  }

  /** Takes these off the remote or, without any, all of the run's, whoever put them there. */
  async remove(commits?: string[]): Promise<void> {
    for (const commit of commits ?? [...this.shared.keys()]) this.shared.delete(commit);
    const removal = this.removing.then(async () => {
      const spare = commits ?? (await leftCommits(this.checkout, this.shelf));
      for (let at = 0; at < spare.length; at += REFS_AT_ONCE)
        await removeCommits(this.checkout, this.shelf, spare.slice(at, at + REFS_AT_ONCE));
    });
    this.removing = removal.catch(() => undefined);
    await removal;
  }

  private async share(commits: string[], move: (lacking: string[]) => Promise<void>): Promise<void> {
    const lacking = [...new Set(commits)].filter((commit) => !this.shared.has(commit));
    if (lacking.length) {
      const moving = persistently(() => move(lacking));
      for (const commit of lacking) this.shared.set(commit, moving);
      moving.catch(() => {
        for (const commit of lacking) this.shared.delete(commit);
      });
    }
    await Promise.all(commits.map((commit) => this.shared.get(commit)));
  }
}

async function persistently(move: () => Promise<void>): Promise<void> {
  for (let failures = 0; ; failures += 1) {
    try {
      return await move();
    } catch (error) {
      if (!(error instanceof ForgeTrouble)) throw error;
      const pause = PAUSES_MS[failures];
      const isAway = ['offline', 'rate-limit'].includes(error.trouble.kind);
      if (!pause || !(isAway || failures === 0))
        throw new (isAway ? RemoteAway : Problem)(`The repository that the workers share failed. ${error.message}`);
      await sleep(pause);
    }
  }
}
