const PRIORITIES = [
  /^(critical|highest|blocker|urgent)$/i,
  /^(high|major)$/i,
  /^(medium|normal)$/i,
  /^(low|minor)$/i,
  /^(lowest|trivial)$/i,
];

/** Lowest first. */
export function priorityOf(text: string | undefined): number | undefined {
  if (!text) return undefined;
  const rank = PRIORITIES.findIndex((pattern) => pattern.test(text));
  const number = rank >= 0 ? rank : Number(text.replace(/^p/i, ''));
  return Number.isFinite(number) ? number : undefined;
}
