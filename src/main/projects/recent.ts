import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { ProjectRef } from '../../core/api/models';
import { readStored, writeStored } from '../system/stored';
import { refTo } from './project';

const RECENT_COUNT = 20;
const recentSchema = z.object({ projects: z.array(z.string()).default([]) });

export function recentProjects(home: string): ProjectRef[] {
  return readRecent(home).filter(existsSync).map(refTo);
}

export function rememberProject(home: string, project: string): void {
  const recent = readRecent(home);
  if (recent[0] !== project) writeRecent(home, [project, ...recent.filter((each) => each !== project)]);
}

export function forgetProject(home: string, project: string): void {
  writeRecent(
    home,
    readRecent(home).filter((each) => each !== project),
  );
}

function readRecent(home: string): string[] {
  return readStored(join(home, 'recent.json'), recentSchema).projects;
}

function writeRecent(home: string, projects: string[]): void {
  writeStored(join(home, 'recent.json'), { projects: projects.slice(0, RECENT_COUNT) });
}
