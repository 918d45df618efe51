// What a token sees of a site, apart from any one repository.
import * as z from 'zod';
import type { HostedRepository } from '../../core/forge/types';
import type { Api } from './api';
import { repositoryOf, repositoryShape } from './shapes';

const MOST_REPOSITORIES = 1000;

export async function whoAmI(api: Api): Promise<string> {
  return (await api.get(z.object({ login: z.string() }), '/user')).login;
}

export async function myRepositories(api: Api): Promise<HostedRepository[]> {
  const listing = { query: { sort: 'pushed' }, most: MOST_REPOSITORIES };
  return (await api.list(repositoryShape, '/user/repos', listing)).map(repositoryOf);
}
