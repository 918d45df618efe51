import { createContext } from 'react';
import type { Project } from '../../../core/api/models';

/** Hands the Project screen its project as a save has left it. */
export const ProjectSaved = createContext<(project: Project) => void>(() => undefined);
