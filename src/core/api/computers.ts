import { eventIterator, oc, type } from '@orpc/contract';
import * as z from 'zod';
import { LONGEST_HOST } from '../computers/host';
import type { Computer, Inspection } from '../computers/types';
import { id, text } from './inputs';
import { REMEDY_ACTIONS, type Readiness, terminalSizeSchema } from './models';
import type { SetupUpdate } from './welcome';

export const computerNameSchema = z
  .string()
  .trim()
  .max(60, 'A name can have up to 60 characters.')
  .regex(/^(?!-)\P{Cc}*$/u, 'A name is one line, and does not begin with a dash.');

/** An address, an alias of the SSH config, or the name of an added computer. */
const atHost = z.object({ host: z.string().trim().min(1, 'Enter the address of the computer.').max(LONGEST_HOST) });
const inToolAt = atHost.extend({ tool: id });

/** Other computers, which are reached with the system's ssh. */
export const computers = {
  list: oc.output(type<Computer[]>()),
  /** The hosts of the person's SSH config that have not been added. */
  offered: oc.output(type<string[]>()),
  /** Connects and looks. It changes nothing, here or there. */
  check: oc.input(atHost).output(type<Inspection>()),
  /** Adds the key that `check` showed to the known hosts, if it still has this fingerprint. */
  trust: oc.input(atHost.extend({ fingerprint: id })),
  /** Hands the person's key to their SSH agent. The passphrase is not kept, and does not leave this computer. */
  unlock: oc.input(atHost.extend({ passphrase: z.string().min(1, 'Enter the passphrase.').max(1000) })),
  /** Puts this very build there, beside any other. */
  install: oc.input(atHost.extend({ isAgreed: z.literal(true) })),
  /** Puts it on the list. Without a name it goes by its address. */
  add: oc.input(atHost.extend({ name: computerNameSchema.optional() })).output(type<Computer>()),
  /** Takes it off the list. Its files and its runs are left alone. */
  remove: oc.input(atHost).output(type<Computer>()),

  /** These four are `app.readiness` and the `setup` group, over there. */
  readiness: oc.input(atHost).output(type<Readiness[]>()),
  setUp: oc
    .input(inToolAt.extend({ action: z.enum(REMEDY_ACTIONS), ...terminalSizeSchema.shape }))
    .output(eventIterator(type<SetupUpdate>())),
  type: oc.input(inToolAt.extend({ keys: text })),
  resize: oc.input(inToolAt.extend(terminalSizeSchema.shape)),
};
