import type { ProjectSettings } from '../../../core/api/models';
import { useLastReadiness } from '../../store/readiness';

/** Whether a run with these settings would be in the sandbox and, if it is wanted and missing, why. */
export function useSandbox(settings: ProjectSettings): { isOn: boolean; lack?: string } {
  const tool = useLastReadiness().find(({ id }) => id === 'sandbox');
  const lack = settings.sandbox && tool && tool.status !== 'ready' ? tool.detail : undefined;
  return { isOn: settings.sandbox && !lack, lack };
}
