import { quietly } from '../hook/tell';

/** Lets `see` look at each call of a function or class before it happens. A missing one is left missing. */
export function spy<Args extends unknown[]>(owner: object, name: string, see: (args: Args) => void): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== 'function') return;
  const proxy = new Proxy(original, {
    apply(target, self, args): unknown {
      quietly(() => see(args as Args));
      return Reflect.apply(target, self, args);
    },
    construct(target, args, newTarget): object {
      quietly(() => see(args as Args));
      return Reflect.construct(target, args, newTarget);
    },
  });
  Reflect.set(owner, name, proxy);
}
