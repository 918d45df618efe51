import { eventIterator, oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { CloneProgress, DeviceCode, HostedRepository, ProjectForge, Site, SiteStatus } from '../forge/types';
import { inProject, path } from './inputs';

const address = z.string().trim().min(1, 'Enter an address.').max(2000);
const atAddress = z.object({ address });
const inProjectAt = inProject.extend({ address });

/** Connecting to GitHub, Gitea and Forgejo. A forge is named only by its address, and no token ever comes back. */
export const forges = {
  project: oc.input(inProject).output(type<ProjectForge>()),
  /** Says at which address the forge of the project's remote is, where the remote does not give that away. */
  link: oc.input(inProjectAt),
  /** For a project without a remote. `address` is a repository's, which has to answer. Nothing is sent to it. */
  addRemote: oc.input(inProjectAt),
  /** Takes back `addRemote`. */
  removeRemote: oc.input(inProjectAt),

  /** Those with a token come first. */
  sites: oc.output(type<Site[]>()),
  site: oc.input(atAddress).output(type<SiteStatus>()),
  signInWithToken: oc.input(atAddress.extend({ token: z.string().max(4096) })),
  signInWithGh: oc.input(atAddress.extend({ isAgreed: z.literal(true) })),
  /** Gives the code, and later says that it was entered. Aborting the call gives up. */
  signInByDevice: oc.input(atAddress).output(eventIterator(type<DeviceCode | { isSignedIn: true }>())),
  /** An empty one forgets it. */
  setAppId: oc.input(
    atAddress.extend({
      appId: z
        .string()
        .trim()
        .regex(/^[\w.-]{0,200}$/, 'An app id is up to 200 letters, digits and dots.'),
    }),
  ),
  signOut: oc.input(atAddress),

  repositories: oc.input(atAddress).output(type<HostedRepository[]>()),
  /** Ends with the new folder. One that fails, or whose call is aborted, leaves none. */
  clone: oc
    .input(atAddress.extend({ name: z.string().max(1000).optional(), parent: path.optional() }))
    .output(eventIterator(type<CloneProgress | { path: string }>())),
};
