import { version } from '../../../../package.json';
import { routes } from '../rest';

export async function describeApi(): Promise<object> {
  const [{ OpenAPIGenerator }, { ZodToJsonSchemaConverter }] = await Promise.all([
    import('@orpc/openapi'),
    import('@orpc/zod/zod4'),
  ]);
  return new OpenAPIGenerator({ schemaConverters: [new ZodToJsonSchemaConverter()] }).generate(routes, {
    info: {
      title: 'Ralph Studio',
      version,
      description:
        'A refusal has a 4xx status and the body `{"error": "..."}`. Events are sent on the WebSocket `/ws`.',
    },
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
  });
}
