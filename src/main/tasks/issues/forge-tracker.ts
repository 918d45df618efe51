import { unless } from '../../../core/forge/trouble';
import type { Blocker, Comment, Issue } from '../../../core/forge/types';
import { blockersIn } from '../../../core/formats/tasks/issues/blocked-by';
import type { Blocking } from '../../../core/formats/tasks/issues/order';
import { LIMITS } from '../../../core/limits';
import { commentOf, ISSUE_STATES, type IssueState, meaningOf, type Standing } from '../../../core/run/issues/standing';
import type { Forge } from '../../forges/forge';
import type { Connection } from '../../forges/forges';
import { isSame } from '../../forges/shapes';
import type { IssueTracker, TrackedIssue, Vouching } from './tracker';

const MARKER = '<!-- ralph-studio: issue -->';
const labelOf = (state: IssueState): string => `ralph: ${state}`;

/** The issues of GitHub, Gitea or Forgejo that have one label. */
export class ForgeTracker implements IssueTracker {
  readonly place: string;
  readonly words: IssueTracker['words'];
  private readonly forge: Forge;
  private readonly site: string;
  private readonly repository: string;
  private me?: Promise<string | undefined>;

  constructor(
    { forge, site, repository }: Connection,
    private readonly label: string,
  ) {
    this.forge = forge;
    this.site = site.url;
    this.repository = `${repository.owner}/${repository.name}`;
    this.place = `${site.url}/${this.repository}`.toLowerCase();
    const again = 'take the label off and put it on again';
    this.words = {
      unchosen: `Its issue no longer has the label “${label}”.`,
      edited: `To accept the edit, ${again}.`,
      reopen: 'To have it done again, take its “ralph:” label off.',
      unvouched: (login) =>
        `It is left out, because ${login || 'whoever labelled it'} may not write to the repository. To have it done, ${again}.`,
    };
  }

  async list(): Promise<TrackedIssue[]> {
    return (await this.forge.issues(this.label)).map((issue) => this.tracked(issue));
  }

  async find(id: string): Promise<TrackedIssue | undefined> {
    const issue = await this.forge.issue(Number(id));
    return issue && this.tracked(issue);
  }

  vouching({ id, author }: TrackedIssue): Promise<Vouching> {
    return this.forge.labeller({ number: Number(id), author }, this.label);
  }

  mayWrite(login: string): Promise<boolean> {
    return this.forge.mayWrite(login);
  }

  async comments(id: string): Promise<Comment[]> {
    return (await this.forge.comments(Number(id))).filter(({ body }) => !body.startsWith(MARKER));
  }

  async blockers(id: string, body: string, open: ReadonlySet<string>): Promise<Blocking[]> {
    const found = (await this.forge.blockers(Number(id))).map(blockingOf);
    for (const mention of blockersIn(body, this.site).slice(0, LIMITS.issueBlockers)) {
      const elsewhere = isSame(mention.repository, this.repository) ? undefined : mention.repository;
      const named = blockingOf({ number: Number(mention.id), elsewhere, isOpen: true });
      if (found.some(({ reference }) => isSame(reference, named.reference))) continue;
      const isOpen = open.has(named.id ?? '') || (await this.forge.isOpen(Number(mention.id), elsewhere));
      found.push({ ...named, state: isOpen === undefined ? 'missing' : isOpen ? 'open' : 'closed' });
    }
    return found;
  }

  async show({ id }: TrackedIssue, standing: Standing): Promise<IssueState | undefined> {
    const [number, { state }] = [Number(id), meaningOf(standing)];
    const { labels = [] } = (await this.forge.issue(number)) ?? {};
    const present = statesIn(labels);
    // The new one goes on first, since an issue with none counts as opened again.
    if (state && !present.includes(state)) await this.forge.addLabel(number, labelOf(state));
    for (const old of present) if (old !== state) await this.forge.removeLabel(number, labelOf(old));

    const body = `${MARKER}\n${commentOf(standing)}`;
    const ours = await this.ownComment(number);
    if (!ours && state) await this.forge.addComment(number, body);
    if (ours && ours.body !== body) await this.forge.editComment(ours.id, body);
    return state;
  }

  /** Anyone can write the marker. An app's token has no login, and writes as a bot. */
  private async ownComment(number: number): Promise<Comment | undefined> {
    this.me ??= this.forge.whoAmI().catch(unless(403));
    const me = await this.me;
    return (await this.forge.comments(number)).find(
      ({ author, body }) => body.startsWith(MARKER) && (me ? isSame(me, author) : author.endsWith('[bot]')),
    );
  }

  private tracked({ number, labels, ...issue }: Issue): TrackedIssue {
    const isChosen = labels.some((each) => isSame(each, this.label));
    return { ...issue, id: `${number}`, reference: `#${number}`, isChosen, shown: statesIn(labels).at(-1) };
  }
}

function statesIn(labels: string[]): IssueState[] {
  return ISSUE_STATES.filter((state) => labels.some((label) => isSame(label, labelOf(state))));
}

function blockingOf({ number, elsewhere, isOpen }: Pick<Blocker, 'number' | 'elsewhere' | 'isOpen'>): Blocking {
  const [reference, state] = [`${elsewhere ?? ''}#${number}`, isOpen ? 'open' : 'closed'] as const;
  return elsewhere ? { reference, state } : { id: `${number}`, reference, state };
}
