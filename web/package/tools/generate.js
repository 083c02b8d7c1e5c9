// Writes src/generated: the structs, enums and functions of the C headers in TypeScript, and the linker's exports.
// Only what the package's source mentions is written, so tsc refuses a name that the headers do not have.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readHeaders } from './headers.js';

/** @import { Call, Enum, Field, Struct } from './headers.js' */
/** @typedef {{ type: string, kind: string, read: (at: string) => string }} Value */

const root = fileURLToPath(new URL('..', import.meta.url));
const { structs, enums, calls, version } = readHeaders(join(root, 'native/glue.h'), join(root, '../../include'));

/** @param {string} name */
const camel = (name) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());
/** @param {string} name */
const pascal = (name) => camel(name.replace(/^bw(js)?/, ''));

/** @param {string} kind @param {string} type @param {string} getter @returns {Value} */
const number = (kind, type, getter) => ({ type, kind: `'${kind}'`, read: (at) => `view.get${getter}(${at}, true)` });

/** @type {Record<string, Value>} */
const VALUES = {
  double: number('double', 'number', 'Float64'),
  uint32_t: number('uint32', 'number', 'Uint32'),
  size_t: number('uint32', 'number', 'Uint32'),
  int32_t: number('int32', 'number', 'Int32'),
  uint64_t: number('uint64', 'bigint', 'BigUint64'),
  bool: { type: 'boolean', kind: "'bool'", read: (at) => `view.getUint8(${at}) !== 0` },
  bw_vec3: { type: 'Vec3', kind: "'point'", read: (at) => `readVec3(view, ${at})` },
};

/** @param {string} type @returns {Value | undefined} */
function valueOf(type) {
  if (/^bw_\w+_id$/.test(type)) return { type: 'number', kind: "'id'", read: (at) => `readId(view, ${at})` };
  if (/^char ?\[/.test(type)) return { type: 'string', kind: "'text'", read: (at) => `readText(view, ${at})` };
  const name = pascal(type);
  if (enums.some((known) => known.name === type)) {
    return { type: name, kind: name, read: (at) => `${name}[view.getUint32(${at}, true)]` };
  }
  const struct = structs.find((known) => known.name === type && type !== 'bw_vec3');
  if (!struct) return VALUES[type === '_Bool' ? 'bool' : type];
  const hasCallbacks = struct.fields.some((field) => field.type.includes('(*)'));
  return hasCallbacks ? undefined : { type: name, kind: name, read: (at) => `${name}.read(view, ${at})` };
}

/**
 * The fields that users may read and set. Pointers and their counts are left to the package, which keeps them safe.
 * @param {Struct} struct
 */
function valuesOf({ fields }) {
  const hasPointers = fields.some((field) => field.type.includes('*'));
  /** @param {Field} field */
  const isPrivate = ({ name, type }) =>
    ['reserved', 'simd'].includes(name) ||
    (name === 'size' && type === 'size_t') ||
    (hasPointers && /count$|stride$/.test(name));
  return fields.flatMap((field) => {
    const value = isPrivate(field) ? undefined : valueOf(field.type);
    return value ? [{ ...field, ...value, name: camel(field.name) }] : [];
  });
}

/** @param {Struct} struct */
function structCode(struct) {
  const name = pascal(struct.name);
  const values = valuesOf(struct);
  /** @param {string} comment */
  const doc = (comment) =>
    comment ? `  /** ${comment.replace(/\b[a-z]+_[a-z_]+\b/g, (w) => (w.startsWith('bw_') ? w : camel(w)))} */\n` : '';
  return `export interface ${name} {
${values.map((value) => `${doc(value.comment)}  ${value.name}: ${value.type};`).join('\n')}
}
/** @internal */
export const ${name} = {
  size: ${struct.size},
  at: { ${struct.fields.map((field) => `${camel(field.name)}: ${field.offset}`).join(', ')} },
  kinds: { ${values.map((value) => `${value.name}: ${value.kind}`).join(', ')} },
  read: (view: DataView, at: number): ${name} => ({
${values.map((value) => `    ${value.name}: ${value.read(`at + ${value.offset}`)},`).join('\n')}
  }),
} as const;`;
}

/** @param {Enum} declared */
function enumCode(declared) {
  // A member that ends in _CUSTOM only marks where a game's own numbers begin.
  const members = declared.members.filter((member) => !member.endsWith('_CUSTOM'));
  const values = declared.values.slice(0, members.length);
  const { name } = declared;
  const counts = values.every((value, i) => value === i);
  const isBits = values.every((value, i) => value === 1 << i);
  if (!counts && !isBits) throw new Error(`the members of ${name} neither count up from 0 nor are bits in order`);
  let prefix = members[0].replace(/[^_]*$/, '');
  while (!members.every((member) => member.startsWith(prefix))) prefix = prefix.replace(/[^_]*_$/, '');
  const words = members.map(
    (member) =>
      `'${member
        .slice(prefix.length)
        .replace(/^ERROR_/, '')
        .toLowerCase()}'`,
  );
  return `export type ${pascal(name)} = ${words.join(' | ')};
export const ${pascal(name)}: readonly ${pascal(name)}[] = [${words.join(', ')}];`;
}

/**
 * wasm32 passes a struct by its address, and returns one through an address that comes first.
 * @param {Call} call
 */
function callCode({ name, result, parameters }) {
  /** @param {string} type */
  const lowered = (type) => (type === 'uint64_t' ? 'bigint' : type === 'void' ? type : 'number');
  const returnsStruct = structs.some((struct) => struct.name === result);
  const list = parameters.map((parameter) => `${camel(parameter.name)}: ${lowered(parameter.type)}`);
  if (returnsStruct) list.unshift('result: number');
  return `  ${name}: (${list.join(', ')}) => ${returnsStruct ? 'void' : lowered(result)};`;
}

/** Leaves an unchanged file alone, so that nothing is built again. @param {string} name @param {string[]} lines */
function write(name, lines) {
  const path = join(root, 'src/generated', name);
  const text = lines.join('\n') + '\n';
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeFileSync(path, text);
}

/** @param {string} folder */
const wordsIn = (folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith('.ts'))
    .flatMap((name) => readFileSync(join(root, folder, name), 'utf8').match(/\w+/g) ?? []);

// A crowd's profile names these, but they work only with the full module.
const FULL_ONLY = ['bw_mang_table', 'bw_init_mover'];
const coreWords = new Set(wordsIn('src').filter((word) => !FULL_ONLY.includes(word)));
const words = new Set([...coreWords, ...FULL_ONLY, ...wordsIn('src/full')]);
const used = calls.filter((call) => words.has(call.name));
// A struct is declared after those that it holds.
for (const struct of [...structs].reverse()) {
  if (words.has(pascal(struct.name))) for (const value of valuesOf(struct)) words.add(value.type);
}

mkdirSync(join(root, 'src/generated'), { recursive: true });
/** @param {Set<string>} names */
const exportsOf = (names) => used.filter((call) => names.has(call.name)).map((call) => `-Wl,--export=${call.name}`);
write('byway.txt', exportsOf(coreWords));
write('byway-full.txt', exportsOf(words));
write('c.ts', [
  '// Written by tools/generate.js from the C headers.',
  "import { readId, readText, readVec3, type Vec3 } from '../values.js';",
  `/** @internal */\nexport const VERSION: string = '${version}';`,
  ...enums.filter(({ name }) => words.has(pascal(name))).map(enumCode),
  ...structs.filter(({ name }) => name !== 'bw_vec3' && words.has(pascal(name))).map(structCode),
  '/** @internal */\nexport interface Exports {\n  memory: WebAssembly.Memory;',
  ...used.map(callCode),
  '}',
]);
