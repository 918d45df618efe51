/** The obstacle for which the window offers to start a branch. */
export const NO_BRANCH =
  'This project is on no branch, so new work would get lost. Start a branch here, and it is safe.';
