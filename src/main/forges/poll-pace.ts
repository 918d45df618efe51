const USUAL_MS = 30_000;
const SHORTEST_MS = 100;
const LONGEST_MS = 24 * 3_600_000;

/** How often pull requests and issues are looked at. */
export function pollMs(): number {
  const given = Number(process.env.RALPH_STUDIO_POLL_MS);
  return given > 0 ? Math.min(Math.max(given, SHORTEST_MS), LONGEST_MS) : USUAL_MS;
}
