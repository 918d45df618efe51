import * as z from 'zod';

export const DEFAULT_PORT = 4242;

export const serverSettingsSchema = z.object({
  enabled: z.boolean().default(false),
  /** 0 takes any free port. */
  port: z.int().min(0).max(65_535).default(DEFAULT_PORT),
});
export type ServerSettings = z.infer<typeof serverSettingsSchema>;
