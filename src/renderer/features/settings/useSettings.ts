import { useRef, useState } from 'react';
import type { Project, ProjectSettings } from '../../../core/api/models';
import { messageOf } from '../../../core/problem';
import { api } from '../../store/api';
import { toast } from '../../ui/Toasts';

type Change = Partial<ProjectSettings>;

export interface SettingsProps {
  project: Project;
  /** Answers whether the change was saved. */
  save: (change: Change | ((latest: ProjectSettings) => Change)) => Promise<boolean>;
}

/** Shows each change at once, so that one made right after another builds on it. */
export function useSettings(saved: Project, onSaved: (project: Project) => void): SettingsProps & { isSaved: boolean } {
  const [pending, setPending] = useState<ProjectSettings>();
  const [isSaved, setSaved] = useState(false);
  const latest = useRef(0);
  const project = pending ? { ...saved, settings: pending } : saved;
  // An Undo button outlives the render that made it.
  const shown = useRef(project.settings);
  shown.current = project.settings;

  const save: SettingsProps['save'] = async (change) => {
    const ticket = ++latest.current;
    const settings = { ...shown.current, ...(typeof change === 'function' ? change(shown.current) : change) };
    setPending(settings);
    setSaved(false);
    const answer = await api.projects
      .configure({ project: project.path, settings })
      .catch((error) => toast(messageOf(error), 'bad'));
    if (ticket === latest.current) {
      if (answer) onSaved(answer);
      setSaved(answer !== undefined);
      setPending(undefined);
    }
    return answer !== undefined;
  };
  return { project, save, isSaved };
}
