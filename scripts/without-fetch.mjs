/**
 * oRPC asks of every message whether it is a `FormData`. Node loads all of its `fetch` at the first mention of that
 * class, which would hold up the window's first answer for a tenth of the start. So the bundle asks for its name.
 * @type {import('vite').Plugin}
 */
export const withoutFetch = {
  name: 'without-fetch',
  transform: {
    filter: { id: /@orpc/, code: 'instanceof FormData' },
    handler: (code) => code.replace(/([\w.]+) instanceof FormData/g, '($1?.[Symbol.toStringTag] === "FormData")'),
  },
};
