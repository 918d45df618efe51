import which from 'which';
import type { Environment } from './environment';

const MANAGERS = { 'apt-get': 'install -y', dnf: 'install -y', zypper: 'install -y', pacman: '-S --needed' };

/** The line with which this Linux distribution installs these packages, if we know its package manager. */
export function packageInstaller(packages: string, env: Environment): string | undefined {
  const [manager, verb] =
    Object.entries(MANAGERS).find(([name]) => which.sync(name, { path: env.PATH, nothrow: true })) ?? [];
  return manager && `${process.geteuid?.() === 0 ? '' : 'sudo '}${manager} ${verb} ${packages}`;
}
