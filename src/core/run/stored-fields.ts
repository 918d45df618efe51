// Where the journal holds a field of a task otherwise than the code does. Released journals fix its side.
import type { TrackerAgent } from './classic/agents';
import type { Task } from './task';

const STORED_NAMES = new Map<string, string>([
  ['repeatedFailure', 'rut'],
  ['passedByChance', 'isLucky'],
  ['wasToldOfDoubts', 'wasTold'],
  ['isBeingTakenOver', 'isWanted'],
  ['foundNoTask', 'parked'],
  ['trackerDigest', 'sawTasks'],
  ['workLeft', 'sawWork'],
  ['roundWork', 'roundFor'],
  ['pendingResult', 'unguarded'],
  ['cannotBeShelved', 'stuck'],
  ['remarksHeard', 'heard'],
  ['guardSnapshot', 'baseline'],
  ['tries', 'visits'],
  ['retries', 'attempts'],
  ['lastFailure', 'lastAttempt'],
  ['owesTry', 'owesTurn'],
] satisfies [keyof TrackerAgent, string][]);
const FIELDS = new Map([...STORED_NAMES].map(([field, name]) => [name, field]));

/** The journal has no value for these while they are empty or false. */
export const UNWRITTEN = {
  remarks: [],
  remarksHeard: 0,
  blocks: [],
  failures: [],
  flaky: [],
  refusals: [],
  returns: {},
  cannotBeShelved: false,
  hasBaseline: false,
  wasToldOfDoubts: false,
  hasChanged: false,
  hasHooks: false,
  isConventional: false,
  isTicked: false,
} satisfies Partial<Task>;

export function storedNameOf(field: string): string {
  return STORED_NAMES.get(field) ?? field;
}

export function fieldOf(storedName: string): string {
  return FIELDS.get(storedName) ?? storedName;
}

export function toStored(field: string, value: unknown): unknown {
  return field in UNWRITTEN && JSON.stringify(value) === JSON.stringify(fromStored(field, null)) ? undefined : value;
}

export function fromStored(field: string, value: unknown): unknown {
  return value ?? Reflect.get(UNWRITTEN, field);
}
