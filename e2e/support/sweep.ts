/** `npm run test:full` is running. The longest stories wait for it, so that `npm test` stays quick. */
export const isFull = Boolean(process.env.TEST_FULL);

/** All of a costly sweep in `npm run test:full`, and a sample of it in `npm test`. */
export const sweep = <T>({ full, sample }: { full: T; sample: T }) => (isFull ? full : sample);

/** The same for the rows of a table. */
export const sampled = <T>(rows: readonly T[]) => sweep({ full: rows, sample: rows.slice(0, 1) });
