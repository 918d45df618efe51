export const SDK_VERSION = '1.28.0';

/** What gives out work needs only the client. A worker's kit includes that. */
export const SDK_KITS = ['client', 'worker'] as const;
export type SdkKit = (typeof SDK_KITS)[number];

/** On disk, once installed. */
export const SDK_MEGABYTES: Record<SdkKit, number> = { client: 35, worker: 280 };

export interface InstallProgress {
  /** Packages. */
  fetched: number;
  total: number;
}

export function sdkMissing(kit: SdkKit): string {
  return kit === 'client'
    ? "Using workers needs Temporal's client library, which is not installed. Settings has it, under Workers."
    : "A worker needs Temporal's worker library, which is not installed.";
}
