/** In the environment of each process that holds a sandbox or speaks for one. */
export const SANDBOXED_VARIABLE = 'RALPH_SANDBOXED';
