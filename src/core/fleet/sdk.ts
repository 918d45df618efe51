export const SDK_VERSION = '1.28.0';

/** What gives out work needs only the client. A worker's kit includes that. */
export type SdkKit = 'client' | 'worker';

export function sdkMissing(kit: SdkKit): string {
  return kit === 'client'
    ? "Using workers needs Temporal's client library, which is not installed. Settings has it, under Workers."
    : "A worker needs Temporal's worker library, which is not installed.";
}
