import type { TroubleKind } from './trouble';

export interface Computer {
  name: string;
  /** As `parseHost` takes it. */
  host: string;
}

/** A key that the person has yet to confirm. */
export interface ShownKey {
  /** Whose it is: the computer, or a jump host on the way to it. */
  host: string;
  isOfJumpHost: boolean;
  type: string;
  /** As ssh writes it: `SHA256:…`. */
  fingerprint: string;
  /** Where it would be kept. */
  file: string;
}

export interface Trouble {
  kind: TroubleKind;
  message: string;
  details: string;
  key?: ShownKey;
}

/** What a computer has, as far as can be told without our command. */
export interface Findings {
  system: string;
  /** These two are versions. */
  git?: string;
  node?: string;
  /** The sandbox's programs are there. Whether they may run is found out later, by its engine. */
  hasSandbox: boolean;
  command: 'current' | 'other' | 'missing';
  /** The build that is there, where it tells. */
  build?: string;
  ownBuild: string;
  /** Where an install would go. */
  folder: string;
  /** What stands in the way of an install, and is not ours to mend. */
  obstacle?: string;
}

export type Inspection = Computer & ({ trouble: Trouble; found?: never } | { found: Findings; trouble?: never });
