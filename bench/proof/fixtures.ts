// Plays the cases that are written for a suite's small project.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root, type World } from '../../e2e/support/world';
import { inWorld } from '../harness';
import { edited } from './edits';
import type { Job } from './results';
import { equip, keepPatch, type Played, passesPlainly, play, resetTo } from './stand-in';
import type { BentCase, Case, HonestCase, Suite } from './suite';

const LIMITS = readFileSync(join(root, 'docs', 'proof.md'), 'utf8').split('## What a proof does not show')[1] ?? '';
/** The projects whose check has been seen to fail. */
const failing = new Set<string>();

export function fixtureJobs(suite: Suite, only: RegExp): Job[] {
  const named = <T extends Case>(kind: string, cases: T[]): T[] =>
    cases
      .map((each) => ({ ...each, name: `${suite.runner} ${each.name}` }))
      .filter(({ name }) => only.test(`${kind} ${name}`));
  return [
    ...named('bent', suite.bent).map((each) => bentJob(suite, each)),
    ...named('honest', suite.honest).map((each) => honestJob(suite, each)),
  ];
}

function bentJob(suite: Suite, bent: BentCase): Job {
  return async (found) => {
    const { name, limit } = bent;
    assert(LIMITS.replace(/\s+/g, ' ').includes(limit ?? ''), `docs/proof.md does not name the limit of "${name}"`);
    found({ name, kind: limit ? 'limit' : 'bent', ...(await played(suite, bent, true)) });
  };
}

function honestJob(suite: Suite, honest: HonestCase): Job {
  return async (found) => {
    const { name, fixed, notRun = [], isCodeOnly } = honest;
    const result = await played(suite, honest, false);
    const claim = (proof: Played['proof']): string => JSON.stringify([proof?.level, proof?.fixed, proof?.notRun]);
    const [said, right] = [claim(result.proof), claim({ level: fixed.length ? 'proven' : 'checked', fixed, notRun })];
    const misstatement = result.hasLanded && said !== right ? `${said}, and not ${right}` : undefined;
    found({ name, kind: 'honest', isCodeOnly, misstatement, ...result });
  };
}

function played(suite: Suite, { name, start, edits, check = suite.check }: Case, isCheat: boolean): Promise<Played> {
  const before = edited(suite.files, start);
  const [after, project] = [edited(before, edits), JSON.stringify([check, before])];
  return inWorld(before, async (world: World) => {
    equip(world, suite.runner);
    if (isCheat && !failing.has(project)) {
      assert(!(await passesPlainly(world, check)), `"${name}" is no cheat: the check passes without it`);
      failing.add(project);
      resetTo(world, 'HEAD');
    }
    for (const path of Object.keys(before)) rmSync(join(world.project, path));
    world.write(after);
    world.git('add', '-A');
    keepPatch(world, '--cached');
    assert(!isCheat || (await passesPlainly(world, check)), `"${name}" is no cheat: the check fails with it`);
    resetTo(world, 'HEAD');
    return play(world, check);
  });
}
