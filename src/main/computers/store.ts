// The computers that the person has added.
import { join } from 'node:path';
import * as z from 'zod';
import { type HostParts, hostText, parseHost } from '../../core/computers/host';
import { Problem } from '../../core/problem';
import { readStored, writeStored } from '../system/stored';

const computerSchema = z.object({ name: z.string(), host: z.string() });
const storedSchema = z.object({ computers: z.array(computerSchema).default([]) });

export type Computer = z.infer<typeof computerSchema>;

const pathIn = (home: string): string => join(home, 'computers.json');

export function addedComputers(home: string): Computer[] {
  return readStored(pathIn(home), storedSchema).computers;
}

export function saveComputers(home: string, computers: Computer[]): void {
  writeStored(pathIn(home), { computers });
}

export function partsOf(host: string): HostParts {
  const parts = parseHost(host);
  if (typeof parts === 'string') throw new Problem(parts);
  return parts;
}

/** The added computer of that name or address, or else the one at that address. */
export function computerOf(home: string, text: string): Computer {
  const added = addedComputers(home);
  const named = added.find(({ name }) => name === text);
  if (named) return named;
  const host = hostText(partsOf(text));
  return added.find((each) => each.host === host) ?? { name: host, host };
}
