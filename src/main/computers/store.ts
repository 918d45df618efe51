// The computers that the person has added.
import { join } from 'node:path';
import * as z from 'zod';
import { type HostParts, hostText, parseHost } from '../../core/computers/host';
import type { Computer } from '../../core/computers/types';
import { Problem } from '../../core/problem';
import { readStored, writeStored } from '../system/stored';

const computerSchema = z.object({ name: z.string(), host: z.string() });
const storedSchema = z.object({ computers: z.array(computerSchema).default([]) });

const pathIn = (home: string): string => join(home, 'computers.json');

export function addedComputers(home: string): Computer[] {
  return readStored(pathIn(home), storedSchema).computers;
}

/** One that is there already keeps its place, and its name unless it is given another. */
export function addComputer(home: string, text: string, name?: string): Computer {
  const [added, known] = [addedComputers(home), computerOf(home, text)];
  const computer = { ...known, name: name || known.name };
  if (added.some((each) => each.host !== known.host && [each.name, each.host].includes(computer.name)))
    throw new Problem(`Another computer is called ${computer.name}.`, 'conflict');
  const index = added.findIndex(({ host }) => host === known.host);
  writeStored(pathIn(home), { computers: index < 0 ? [...added, computer] : added.with(index, computer) });
  return computer;
}

export function removeComputer(home: string, text: string): Computer {
  const [added, computer] = [addedComputers(home), computerOf(home, text)];
  const computers = added.filter(({ host }) => host !== computer.host);
  if (computers.length === added.length) throw new Problem(`No computer called ${text} was added.`, 'not-found');
  writeStored(pathIn(home), { computers });
  return computer;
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
