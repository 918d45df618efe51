import { rm } from 'node:fs/promises';
import { endTree } from './tree';

// The mark is in our own environment too, so an engine that resumes the run ends us before it starts anything new.
const { RALPH_REAP: mark, RALPH_REAP_FOLDER: folder } = process.env;
if (mark) await endTree(mark);
if (folder) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
