import { inspect } from 'node:util';

/** The message, then the stack. An error may come from another realm or process, or be any thrown value. */
export function errorText(error: unknown): string {
  if (typeof error === 'string') return error;
  const { name, message, stack, diff } = Object(error) as Record<string, unknown>;
  if (typeof message !== 'string') return inspect(error);
  const trace = typeof stack === 'string' ? stack : '';
  const frames = trace.split('\n').filter((line) => /^\s+at /.test(line) && !message.includes(line));
  // A syntax error's place stands above its message.
  const place = /^(\S.*:\d+)\n.*\n\s*\^+/.exec(trace)?.[0];
  // Node's assertions have a `diff` too, which is only the name of a setting.
  const difference = String(diff).includes('\n') && diff;
  return [name ? `${name}: ${message}` : message, difference, place, ...frames].filter(Boolean).join('\n');
}
