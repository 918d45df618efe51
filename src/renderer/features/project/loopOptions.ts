import type { Attachment } from '../../../core/api/loop';
import { type Delivery, dollars } from '../../../core/api/models';
import { useDraft } from '../../store/drafts';

export interface LoopOptions {
  /** As typed. Empty means the default. */
  budget: string;
  fullPrep: boolean;
  resume: boolean;
  linear: string;
  brief: string;
  attachments: Attachment[];
  delivery?: Delivery;
}

export type ChangeOptions = (change: Partial<LoopOptions>) => void;

/** Context, and where the work goes, belong to one task. The other options stay for the next. */
export const NO_CONTEXT: Partial<LoopOptions> = { linear: '', brief: '', attachments: [], delivery: undefined };
const DEFAULTS: LoopOptions = { budget: '', fullPrep: false, resume: true, linear: '', brief: '', attachments: [] };

export function useLoopOptions(project: string): [LoopOptions, ChangeOptions] {
  const [options, setOptions] = useDraft(`loop-options:${project}`, DEFAULTS);
  return [options, (change) => setOptions({ ...options, ...change })];
}

export function budgetOf({ budget }: LoopOptions): { usd?: number; error?: string } {
  if (!budget.trim()) return {};
  const { data: usd } = dollars.safeParse(Number(budget.trim().replace(/^\$/, '')));
  return usd ? { usd } : { error: 'Give an amount in dollars, such as 2.50.' };
}
