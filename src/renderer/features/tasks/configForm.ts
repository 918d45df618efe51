import prettyMs from 'pretty-ms';
import { type TaskConfig, taskConfigSchema } from '../../../core/api/models';
import { parseDuration } from '../../../core/formats/duration';
import { LIMITS } from '../../../core/limits';

export type ConfigKey = Exclude<keyof TaskConfig, 'setupCommand' | 'copyFiles'>;
export type ConfigTexts = Record<ConfigKey, string>;

const REFUSALS: Partial<ConfigTexts> = {
  maxParallel: `A whole number from 1 to ${LIMITS.agents}.`,
  maxRetries: 'A whole number from 0 to 1000.',
  retryDelayMs: 'A time with its unit, such as 5 seconds, or 0.',
  timeoutMs: 'A time with its unit, such as 30 minutes, up to 24 days. Or leave it empty.',
};

export function textsOf(config: TaskConfig): ConfigTexts {
  return {
    maxParallel: String(config.maxParallel),
    maxRetries: String(config.maxRetries),
    retryDelayMs: timeText(config.retryDelayMs),
    timeoutMs: config.timeoutMs ? timeText(config.timeoutMs) : '',
    projectContext: config.projectContext,
  };
}

/** The configuration with what was typed laid over it or, if that cannot be, what is wrong with each field. */
export function configOf(
  config: TaskConfig,
  typed: Partial<ConfigTexts>,
): { config?: TaskConfig; errors: Partial<ConfigTexts> } {
  const keys = Object.keys(textsOf(config)) as ConfigKey[];
  const changes = keys.flatMap((key) => (typed[key] === undefined ? [] : [[key, parseField(key, typed[key])]]));
  const { data, error } = taskConfigSchema.safeParse({ ...config, ...Object.fromEntries(changes) });
  const errors = error?.issues.map(({ path: [key], message }) => [key, REFUSALS[key as ConfigKey] ?? message]);
  return { config: data, errors: Object.fromEntries(errors ?? []) };
}

function timeText(ms: number): string {
  return ms === 0 ? '0' : prettyMs(ms, { verbose: true, separateMilliseconds: true });
}

function parseField(key: ConfigKey, typed: string): unknown {
  const text = typed.trim();
  switch (key) {
    case 'maxParallel':
    case 'maxRetries':
      return /^\d+$/.test(text) ? Number(text) : Number.NaN;
    case 'retryDelayMs':
    case 'timeoutMs':
      if (key === 'timeoutMs' && !text) return undefined;
      if (/^0+\s*(m?s|seconds?)?$/i.test(text)) return 0;
      // A bare number would be read as milliseconds, which nobody means here.
      return (!/^\d+$/.test(text) && parseDuration(text)) || Number.NaN;
    case 'projectContext':
      return text;
  }
}
