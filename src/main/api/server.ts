import { addPost, dismissPost, watchPosts } from '../flows/posts';
import { locateProject } from '../projects/project';
import { api, inProject, streamed } from './base';

export const server = {
  watch: api.server.watch.handler(({ context, signal }) => streamed(context.server.watch(signal), signal)),
  configure: api.server.configure.handler(({ context, input }) => context.server.configure(input)),
};

export const posts = {
  watch: api.posts.watch.handler(({ context, input, signal }) =>
    streamed(watchPosts(context.engine.home, locateProject(input.project), signal), signal),
  ),
  notify: api.posts.notify.handler(
    inProject(({ home }, { project, ...post }) => addPost(home, project, 'notifications', post)),
  ),
  decide: api.posts.decide.handler(
    inProject(({ home }, { project, ...post }) => addPost(home, project, 'decisions', post)),
  ),
  dismiss: api.posts.dismiss.handler(
    inProject(({ home }, { project, kind, id }) => dismissPost(home, project, kind, id)),
  ),
};
