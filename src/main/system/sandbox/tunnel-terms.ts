// What the two ends of a tunnel agree on.

export const TUNNEL_VARIABLE = 'RALPH_TUNNEL';

export interface TunnelOrder {
  door: number;
  /** By which the outer end knows the inner from any other caller. */
  key: string;
  /** Ports that listen inside, but are the sandbox's own. */
  foreign: number[];
}

/** With the usual 64 KB, a large script would cross the sandbox's proxies in hundreds of round trips. */
export const TUNNEL_WINDOW_BYTES: number = 32 * 2 ** 20;
export const TUNNEL_OPTIONS = { settings: { initialWindowSize: 2 ** 20 }, maxSessionMemory: 256 };
