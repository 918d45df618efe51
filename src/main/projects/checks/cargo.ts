import { type Folder, stringsOf, type Table, tableOf } from '../../workspace/setup/folder';
import { readToml } from './files';
import type { Commands } from './types';

export function cargoChecks(folder: Folder): Commands {
  if (!folder.has('Cargo.toml')) return {};
  const scope = leavesMembersOut(readToml(folder, 'Cargo.toml')) ? ' --workspace' : '';
  return { typecheck: `cargo check${scope}`, tests: `cargo test${scope}`, build: `cargo build${scope}` };
}

/** Left to itself, Cargo takes the default members, else the root's package, and only without either all of them. */
function leavesMembersOut(manifest: Table): boolean {
  if (!manifest.workspace) return false;
  const workspace = tableOf(manifest, 'workspace');
  const defaults = stringsOf(workspace['default-members']);
  // A single one is there for `cargo run`. A list is a choice: the others may need another platform.
  if (defaults.length) return defaults.length === 1 && !defaults[0]?.includes('*');
  const dependencies = [manifest.dependencies, manifest['dev-dependencies'], workspace.dependencies];
  const hasMembers =
    stringsOf(workspace.members).some((member) => member !== '.') ||
    dependencies.some((table) => Object.values(tableOf(table)).some((each) => 'path' in tableOf(each)));
  return hasMembers && 'package' in manifest;
}
