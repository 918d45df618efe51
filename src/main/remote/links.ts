import type { Api } from '../../core/api/contract';
import { ComputerTrouble } from '../../core/computers/trouble';
import type { Link } from '../computers/link';
import type { Engine } from '../runs/engine';

/** Makes one call to the computer. It fails with `ComputerTrouble` as soon as the connection is gone. */
export type Caller = <T>(call: (api: Api) => Promise<T>) => Promise<T>;

/** One connection to each computer, made when it is first needed and again after it was lost. */
export class Links {
  private readonly links = new Map<string, Promise<Link>>();
  /** Each fails a call that is under way. */
  private readonly waiting = new Set<{ link: Promise<Link>; fail(): void }>();
  private isClosed = false;

  constructor(private readonly engine: Engine) {}

  to(host: string): Caller {
    return (call) =>
      new Promise((resolve, reject) => {
        const fail = (): void => reject(new ComputerTrouble('unreachable', host));
        if (this.isClosed) return fail();
        const waiter = { link: this.linkTo(host), fail };
        this.waiting.add(waiter);
        waiter.link
          .then(({ api }) => call(api))
          .then(resolve, reject)
          .finally(() => this.waiting.delete(waiter));
      });
  }

  /** After the computer has slept, a connection may look open and lead nowhere. */
  drop(): void {
    for (const [host, link] of this.links) this.end(host, link);
  }

  close(): void {
    this.isClosed = true;
    this.drop();
  }

  private linkTo(host: string): Promise<Link> {
    const known = this.links.get(host);
    if (known) return known;
    const link = Promise.all([import('../computers/link'), this.engine.env]).then(([{ linkTo }, env]) =>
      linkTo(this.engine.home, env, host),
    );
    this.links.set(host, link);
    link.then(
      ({ closed }) => closed.then(() => this.end(host, link)),
      () => this.links.get(host) === link && this.links.delete(host),
    );
    return link;
  }

  private end(host: string, link: Promise<Link>): void {
    if (this.links.get(host) === link) this.links.delete(host);
    link.then((each) => each.close()).catch(() => undefined);
    for (const waiter of this.waiting) if (waiter.link === link && this.waiting.delete(waiter)) waiter.fail();
  }
}
