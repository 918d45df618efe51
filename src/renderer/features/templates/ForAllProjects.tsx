import type { ReactNode } from 'react';
import { Checkbox } from '../../ui/Field';

/** Chooses where a template is kept. */
export function ForAllProjects(props: { checked: boolean; onChange: (checked: boolean) => void }): ReactNode {
  return <Checkbox label="For all projects" title="Offer this template in every project on this computer" {...props} />;
}

export function addedWords(name: string, forAllProjects: boolean): string {
  return `${name} is now ${forAllProjects ? 'a template for all projects' : "one of this project's templates"}.`;
}
