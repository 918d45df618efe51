/** Shell that reports this result. */
export const says = (result: object) =>
  `cat > "$RALPH_RESULT" <<'RESULT'\n${JSON.stringify({ status: 'done', summary: 'Did it', ...result })}\nRESULT\n`;
