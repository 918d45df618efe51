// What a person who has never seen git should not have to read.
const JARGON = [
  /\b(work ?trees?|refs?|stash(es|ed)?|items?|sessions?|iterations?|attempts?|visits?|pipelines?|workflows?)\b/i,
  /\bHEAD\b/,
  // As a noun: "Turn on" and "in turn" are plain.
  /\b(a|an|the|this|that|each|every|one|its|next|last|first|per|of|from|no|\d+|agent['’]s) turns?\b|\bturn \d|^Turns?$/i,
];

const COMMANDS = [
  /\b(npm|pnpm|yarn|bun) +(run|test|install|ci|exec|add|-)/,
  /\bgit +(add|branch|checkout|clone|commit|config|diff|fetch|init|log|merge|pull|push|rebase|reset|stash|status|switch)\b/,
  /\b(npx|sudo|chmod|curl|winget|brew|apt-get|xcode-select|ralph-studio) +\S/,
  /\b(cargo|go|pip3?|uv|poetry) +(test|build|vet|check|clippy|fetch|install|sync|run|mod)\b/,
  /\b(node|python3?|sh|bash) +(-\w|\S+\.\w{1,3}\b)/,
  /\bmake +(test|lint|build|check)\b|\bpytest\b|\b(auth|codex) login\b/,
  /(^|\s)--[a-z]{2}| && |^\$ [a-z]/,
];

/** The jargon and the shell commands in one piece of text. */
export function unplainIn(text: string): string[] {
  return [...JARGON, ...COMMANDS].flatMap((pattern) => pattern.exec(text)?.[0].trim() ?? []);
}
