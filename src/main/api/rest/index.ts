import { apps } from './apps';
import { archives } from './archives';
import { posts } from './posts';
import { runs } from './runs';
import { templates } from './templates';

/** The keys make up each `operationId` of the OpenAPI description, so callers depend on them. */
export const routes = { rest: { templates, apps, archives, posts, runs } };
