import { OpenAPIGenerator } from '@orpc/openapi';
import { ZodToJsonSchemaConverter } from '@orpc/zod/zod4';
import { version } from '../../../../package.json';
import { routes } from '../rest';

export function describeApi(): Promise<object> {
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
