import type { CloneProgress, DeviceCode } from '../../core/forge/types';
import { linkProject, setAppId, sitesByUse } from '../forges/known-sites';
import {
  projectStatus,
  signInByDevice,
  signInWithGh,
  signInWithToken,
  signOut,
  siteFor,
  siteStatus,
} from '../forges/sign-in';
import { cloneProject } from '../projects/clone';
import { connectRemote, disconnectRemote } from '../projects/remote';
import { forPersonHere, type Handlers } from './base';
import { reporting } from './reporting';

const handlers: Handlers<'forges'> = {
  project: ({ forges }, { project }) => projectStatus(forges, project),
  link: async ({ forges }, { project, address }) => linkProject(forges, project, await siteFor(forges, address)),
  addRemote: ({ forges }, { project, address }) => connectRemote(forges, project, address),
  removeRemote: ({ forges }, { project, address }) => disconnectRemote(forges, project, address),

  sites: ({ forges }) => sitesByUse(forges),
  site: async ({ forges }, { address }) => siteStatus(forges, await siteFor(forges, address)),
  signInWithToken: async ({ forges }, { address, token }) => {
    await signInWithToken(forges, { site: await siteFor(forges, address) }, token);
  },
  signInWithGh: async ({ forges }, { address }) => {
    await signInWithGh(forges, { site: await siteFor(forges, address) });
  },
  signInByDevice: ({ forges }, { address }, { signal }) =>
    reporting(async (show: (code: DeviceCode) => void) => {
      await signInByDevice(forges, { site: await siteFor(forges, address) }, show, signal);
      return { isSignedIn: true as const };
    }),
  setAppId: async ({ forges }, { address, appId }) => setAppId(forges, await siteFor(forges, address), appId),
  signOut: async ({ forges }, { address }) => {
    await signOut(forges, await siteFor(forges, address));
  },

  repositories: async ({ forges }, { address }) => forges.repositories(await siteFor(forges, address)),
  clone: ({ forges, env }, request, { signal }) =>
    reporting(async (tell: (progress: CloneProgress) => void) => ({
      path: await cloneProject(forges, request, await env, signal, tell),
    })),
};

export const forges: Handlers<'forges'> = forPersonHere<'forges'>(handlers);
