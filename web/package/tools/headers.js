// Asks clang what the C headers declare, and how wasm32 lays it out.
import { execFileSync } from 'node:child_process';

/**
 * @typedef {{ kind: string, name?: string, text?: string, type?: { qualType: string }, inner?: Node[] }} Node
 * @typedef {{ name: string, type: string, comment: string, offset: number }} Field
 * @typedef {{ name: string, size: number, fields: Field[] }} Struct
 * @typedef {{ name: string, members: string[], values: number[] }} Enum
 * @typedef {{ name: string, result: string, parameters: { name: string, type: string }[] }} Call
 * @typedef {{ structs: Struct[], enums: Enum[], calls: Call[], version: string }} Declarations
 */

/** @param {string} source @param {string[]} options */
function clang(source, options) {
  const command = ['--target=wasm32-wasi', '-x', 'c', ...options, '-'];
  return execFileSync('clang', command, { input: source, encoding: 'utf8', maxBuffer: 1 << 28 });
}

/** @param {Node} node @param {string} kind */
const children = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind);

/** @param {Node} node @returns {string} */
const commentOf = (node) =>
  node.text ?? (node.inner ?? []).map((child) => (child.kind.endsWith('Comment') ? commentOf(child) : '')).join('');

/** @param {Node} node */
const typed = (node) => ({ name: node.name ?? '', type: node.type?.qualType ?? '' });

/**
 * The value of each constant expression, as the compiler works it out.
 * @param {string} source @param {string[]} options @param {string[]} expressions
 */
function evaluate(source, options, expressions) {
  const lines = expressions.map((expression, i) => `const int value_${i} = ${expression};`);
  const code = clang([source, ...lines].join('\n'), [...options, '-S', '-emit-llvm', '-o', '-']);
  const values = new Map();
  for (const [, i, value] of code.matchAll(/^@value_(\d+) = .*? i32 (-?\d+)/gm)) {
    values.set(expressions[Number(i)], Number(value));
  }
  return (/** @type {string} */ expression) => {
    if (!values.has(expression)) throw new Error(`clang gave no value for ${expression}`);
    return /** @type {number} */ (values.get(expression));
  };
}

/** @param {string} header @param {string} includeFolder @returns {Declarations} */
export function readHeaders(header, includeFolder) {
  const source = `#include "${header}"`;
  const options = ['-I', includeFolder];
  /** @type {Node} */
  const tree = JSON.parse(
    clang(source, [...options, '-fsyntax-only', '-fparse-all-comments', '-Xclang', '-ast-dump=json']),
  );
  /** @param {string} kind */
  const ours = (kind) => children(tree, kind).filter((node) => /^bw(js)?_/.test(node.name ?? ''));
  const structs = ours('RecordDecl')
    .map((node) => ({ name: typed(node).name, fields: children(node, 'FieldDecl') }))
    .filter(({ fields }) => fields.length);
  const enums = ours('EnumDecl').map((node) => ({
    name: typed(node).name,
    members: children(node, 'EnumConstantDecl').map((member) => typed(member).name),
  }));
  const version = ['BW_VERSION_MAJOR', 'BW_VERSION_MINOR', 'BW_VERSION_PATCH'];
  const valueOf = evaluate(source, options, [
    ...version,
    ...structs.flatMap(({ name, fields }) => [`sizeof(${name})`, ...fields.map((f) => `offsetof(${name}, ${f.name})`)]),
    ...enums.flatMap(({ members }) => members),
  ]);
  return {
    version: version.map(valueOf).join('.'),
    structs: structs.map(({ name, fields }) => ({
      name,
      size: valueOf(`sizeof(${name})`),
      fields: fields.map((f) => ({
        ...typed(f),
        comment: commentOf(f).trim(),
        offset: valueOf(`offsetof(${name}, ${f.name})`),
      })),
    })),
    enums: enums.map(({ name, members }) => ({ name, members, values: members.map(valueOf) })),
    calls: ours('FunctionDecl').map((node) => ({
      name: typed(node).name,
      result: typed(node).type.replace(/ ?\(.*/, ''),
      parameters: children(node, 'ParmVarDecl').map(typed),
    })),
  };
}
