// What a project's own files say about how it is checked. Nothing here runs any of it.
import { CHECK_NAMES, type Check } from '../../../core/flow/checks';
import { type Folder, ownFolder } from '../../workspace/setup/folder';
import { packagesOf } from '../../workspace/setup/packages';
import { runIn } from '../../workspace/setup/shell';
import { cargoChecks } from './cargo';
import { orNotice } from './files';
import { goChecks } from './go';
import { makeChecks } from './make';
import { impliedNodeChecks, scriptChecks } from './node';
import { pythonChecks } from './python';
import { type Commands, type Detector, forEachCheck } from './types';

/** For each kind of check, a command that the project spells out beats one that its language implies. */
const DETECTORS: Detector[] = [scriptChecks, makeChecks, cargoChecks, goChecks, pythonChecks, impliedNodeChecks];

export function detectChecks(project: string): { checks: Check[]; notices: string[] } {
  const folder = ownFolder(project);
  const notices = new Set<string>();
  const own = commandsIn(folder, notices);
  const commands = Object.values(own).some(Boolean) ? own : commandsBelow(folder, notices);
  const checks = CHECK_NAMES.flatMap((name) => (commands[name] ? { name, command: commands[name] } : []));
  return { checks, notices: [...notices] };
}

function commandsIn(folder: Folder, notices: Set<string>): Commands {
  const found = DETECTORS.map((detect) => orNotice(notices, () => detect(folder)));
  return forEachCheck((name) => found.map((commands) => commands?.[name]).find(Boolean));
}

/** For a project such as `web/` beside `api/`: the packages that set-up installs. */
function commandsBelow(project: Folder, notices: Set<string>): Commands {
  const packages = packagesOf(project).filter((folder) => !project.wayTo(folder).startsWith('.'));
  const found = packages.map((folder) => ({ folder, commands: commandsIn(folder, notices) }));
  return forEachCheck((name) =>
    found
      .flatMap(({ folder, commands }) => (commands[name] ? runIn(project, folder, [commands[name]]) : []))
      .join(' && '),
  );
}
