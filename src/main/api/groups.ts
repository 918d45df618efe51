// The handlers of each group of the contract.
export { best } from './best';
export { board } from './board';
export { builder } from './builder';
export { flows, templates, trash } from './flows';
export { loop } from './loop';
export { preview } from './preview';
export { app, projects } from './projects';
export { prompts, rehearsal } from './rehearsal';
export { replay } from './replay';
export { review } from './review';
export { changes, runs, sessions } from './runs';
export { posts, server } from './server';
export { sharing, storage } from './sharing';
export { stepIn } from './stepping-in';
export { tasks } from './tasks';
export { repository, setup } from './welcome';
export { workflow } from './workflow';
export { worktrees } from './worktrees';
