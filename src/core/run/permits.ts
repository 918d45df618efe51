// What the sandbox has kept a process from, and what the person lets through.

export const PERMIT_KINDS = ['host', 'port', 'write', 'read', 'variable', 'sockets', 'network'] as const;

/** `what` is the host, port, path or name. The last two kinds have none. */
export interface Permit {
  kind: (typeof PERMIT_KINDS)[number];
  what: string;
}

export interface Block {
  /** What was tried. */
  tried: Permit;
  /** What would let it through. Absent for what the sandbox is there to keep. */
  permit?: Permit;
}

export function permitWords({ kind, what }: Permit): string {
  switch (kind) {
    case 'host':
      return `reaching ${what}`;
    case 'port':
      return `reaching port ${what} of this computer`;
    case 'write':
      return `writing to ${what}`;
    case 'read':
      return `reading ${what}`;
    case 'variable':
      return `using the variable ${what}`;
    case 'sockets':
      return 'using local sockets';
    case 'network':
      return 'using the whole network';
  }
}

export function isAmong(permits: Permit[], { kind, what }: Permit): boolean {
  return permits.some((each) => each.kind === kind && each.what === what);
}

export function together(...lists: Permit[][]): Permit[] {
  return lists.flat().filter((permit, at, all) => !isAmong(all.slice(0, at), permit));
}
