import type { Report } from '../../../core/proof/report';
import type { Environment } from '../../system/environment';
export function watchTests(r: {
  root: string;
  cwd: string;
  folder: string;
  env: Environment;
  command: string;
  junit?: string;
}): { env: Environment; read(): Promise<Report> } {
  return { env: r.env, read: async () => ({ tests: [], ran: [], watched: [], exits: [] }) };
}
