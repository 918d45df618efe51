import type { Tokens } from './events';

/** In dollars, or undefined for a model whose price is not known. */
export type Pricing = (model: string, tokens: Tokens) => number | undefined;

/** Such as "gpt-6" ".3" "-astra", or "claude-opus-5" "-6". */
const POINT_RELEASE = /^(\D*\d+)([.-])(\d{1,2})(?!\d)(.*)$/;

/** The table is large, so it is loaded with the first try that needs it. */
export async function loadPricing(): Promise<Pricing> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  return (model, { input, output, cacheRead = 0, cacheWrite = 0 }) => {
    const usage = {
      input_tokens: Math.max(input, cacheRead + cacheWrite),
      output_tokens: output,
      cache_read_tokens: cacheRead,
      cache_write_tokens: cacheWrite,
    };
    for (const name of namesFor(model)) {
      const price = calcPrice(usage, name);
      if (price) return price.total_price;
    }
    return undefined;
  };
}

/** Agents default to models that are newer than any table. Such a one is priced as its last known point release. */
function namesFor(model: string): string[] {
  // Without the provider in front, or the size of the context behind.
  const name = model.replace(/^.*(\/|anthropic\.)|\[.*\]$/g, '');
  const [, major, dot, minor, rest] = POINT_RELEASE.exec(name) ?? [];
  if (!major) return [name];
  const earlier = Array.from({ length: Number(minor) }, (_, at) => `${major}${at ? `${dot}${at}` : ''}${rest}`);
  return [name, ...earlier.reverse()];
}
