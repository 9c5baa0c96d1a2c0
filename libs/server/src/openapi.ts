import swagger from '@fastify/swagger';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import { TracesBody } from './schemas.js';
import type { App } from './service.js';
import type { Settings } from './settings.js';

const FILE = { type: 'string', format: 'binary' };
const UPLOADS = {
  'application/octet-stream': { schema: FILE },
  'multipart/form-data': { schema: { type: 'object', properties: { file: { type: 'array', items: FILE } } } },
};

/** Makes `/openapi.json` of the schemas of the routes that are added after this. */
export async function describeRoutes(app: App, { token }: Settings): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'roadweave', version: '1' },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: token === undefined ? [] : [{ token: [] }],
    },
    transform(route) {
      const { schema, url } = jsonSchemaTransform(route);
      if (route.schema?.body !== TracesBody) return { schema, url };
      return {
        url,
        schema: { ...schema, body: { content: { 'application/json': { schema: schema.body }, ...UPLOADS } } },
      };
    },
  });
  app.get('/openapi.json', { schema: { hide: true } }, () => app.swagger());
}
