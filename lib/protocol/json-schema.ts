// A method's parameters as JSON Schema, for MCP clients and the docs. It knows only the kinds that the table uses.
import * as v from 'valibot';

export interface JsonSchema {
  type?: string;
  description?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  [keyword: string]: unknown;
}

interface Part {
  type: string;
  pipe?: Part[];
  wrapped?: Part;
  item?: Part;
  entries?: Record<string, Part>;
  options?: unknown[];
  literal?: unknown;
  requirement?: unknown;
  description?: string;
}

export function jsonSchemaOf(params: v.ObjectEntries): JsonSchema {
  return convert(v.strictObject(params) as Part);
}

function convert(part: Part): JsonSchema {
  if (part.pipe) return Object.assign({}, ...part.pipe.map(convert));
  switch (part.type) {
    case 'string':
    case 'number':
    case 'integer':
    case 'boolean':
      return { type: part.type };
    case 'optional':
      return convert(part.wrapped as Part);
    case 'array':
      return { type: 'array', items: convert(part.item as Part) };
    case 'literal':
      return { type: 'string', enum: [part.literal] };
    case 'picklist':
      return { type: 'string', enum: part.options };
    case 'variant':
      return { type: 'object', anyOf: (part.options as Part[]).map(convert) };
    case 'strict_object': {
      const entries = Object.entries(part.entries ?? {});
      return {
        type: 'object',
        properties: Object.fromEntries(entries.map(([key, entry]) => [key, convert(entry)])),
        required: entries.flatMap(([key, { type }]) => (type === 'optional' ? [] : key)),
        additionalProperties: false,
      };
    }
    case 'description':
      return { description: part.description };
    case 'max_length':
      return { maxLength: part.requirement };
    case 'min_value':
      return { minimum: part.requirement };
    case 'max_value':
      return { maximum: part.requirement };
    default:
      // The call itself checks the rest.
      return {};
  }
}
