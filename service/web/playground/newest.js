// @ts-check
// Asking as fast as the service answers, and no faster.

/**
 * A function that runs `job` now, or once more after the run that is under way, however often it was called meanwhile.
 * @param {() => Promise<void>} job
 */
export function oneAtATime(job) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await job();
      }
    } finally {
      running = false;
    }
  };
}
