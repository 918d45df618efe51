import { addPost, dismissPost, watchPosts } from '../flows/posts';
import type { Handlers } from './base';

export const server: Handlers<'server'> = {
  watch: (_, __, { server, signal }) => server.watch(signal),
  configure: (_, settings, { server }) => server.configure(settings),
};

export const posts: Handlers<'posts'> = {
  watch: (_, { project }, { engine, signal }) => watchPosts(engine.home, project, signal),
  notify: ({ home }, { project, ...post }) => addPost(home, project, 'notifications', post),
  decide: ({ home }, { project, ...post }) => addPost(home, project, 'decisions', post),
  dismiss: ({ home }, { project, kind, id }) => dismissPost(home, project, kind, id),
};
