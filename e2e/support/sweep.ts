/** All of a costly sweep in `npm run test:full`, and a sample of it in `npm test`. */
export const sweep = <T>({ full, sample }: { full: T; sample: T }) => (process.env.TEST_FULL ? full : sample);
