// What the window and the command line both say about a computer.
import type { Findings, ShownKey } from './types';

export interface FindingLine {
  title: string;
  detail: string;
  isThere: boolean;
}

export function findingLines({ system, git, node, hasSandbox, command, build }: Findings): FindingLine[] {
  const ours = {
    current: `Version ${build}`,
    other: `Another version${build ? `, ${build}` : ''}`,
    missing: undefined,
  };
  const line = (title: string, detail: string | undefined, without = ''): FindingLine => ({
    title,
    detail: detail ?? `Not installed${without}`,
    isThere: detail !== undefined,
  });
  return [
    line('System', system),
    line('Git', git && `Version ${git}`, '. No run can be sent there without it.'),
    line('Node.js', node && `Version ${node}`),
    line('Sandbox', hasSandbox ? 'Installed' : undefined, '. Without it, agents ask before they run a command.'),
    { ...line('Ralph Studio', ours[command]), isThere: command === 'current' },
  ];
}

export function keyWords({ host, isOfJumpHost }: ShownKey, name: string): string {
  const whose = isOfJumpHost ? `${host}, which lies on the way to ${name}` : name;
  return `This is your first connection to ${whose}. Trust its key only if this fingerprint is the one that its owner or your hosting provider gives.`;
}

export function installWords({ ownBuild, folder, command }: Findings, name: string): string {
  const update = command === 'other' ? ' The version that is there stays, and runs that are going finish with it.' : '';
  return `This copies Ralph Studio ${ownBuild} from this computer to ${folder} on ${name}. If its terminal library does not suit that system, npm fetches one there. It needs no administrator, and no keys or sign-ins are copied.${update}`;
}
