import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { OverridingKey } from '../run/billing';
import { inProject, path } from './inputs';
import { type Overview, type Project, projectSettingsSchema, type Readiness } from './models';

export const app = {
  overview: oc.output(type<Overview>()),
  readiness: oc.output(type<Readiness[]>()),
  overridingKeys: oc.input(z.object({ agents: z.array(z.string()) })).output(type<OverridingKey[]>()),
};

export const projects = {
  /** Reads the folder afresh and puts it first among the recent ones. Runs nothing from it. */
  open: oc.input(inProject).output(type<Project>()),
  /** The same, but it does not count as opened. */
  read: oc.input(inProject).output(type<Project>()),
  /** The folder in which new projects go, unless another is chosen. It may not exist yet. */
  usualPlace: oc.output(type<string>()),
  /** Makes a folder and its repository from a name, and opens it. It is refused if the name is taken there. */
  create: oc.input(z.object({ name: z.string().max(1000), parent: path.optional() })).output(type<Project>()),
  /** Makes a new sample project, set to use the scripted agent. */
  sample: oc.output(type<Project>()),
  forget: oc.input(inProject),
  configure: oc.input(inProject.extend({ settings: projectSettingsSchema })).output(type<Project>()),
};
