const KB = 1024;
const MB = 1024 * KB;

export const LIMITS = {
  tasks: 10_000,
  issues: 500,
  issueBlockers: 50,
  issueCharacters: 100_000,
  taskFileBytes: 5 * MB,
  sharedTemplateBytes: 5 * MB,
  configBytes: MB,
  documentBytes: 2 ** 18,
  promptBytes: 2 * MB,
  contextBytes: MB,
  attachmentBytes: 256 * KB,
  screenshotBytes: 5 * MB,
  screenshots: 8,
  skillBytes: 64 * KB,
  loops: 100,
  stages: 100,
  chainLinks: 20,
  agents: 128,
  comments: 500,
  trashDays: 7,
} as const;
