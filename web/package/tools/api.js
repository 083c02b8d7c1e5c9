// api.js MODULE...: prints what the modules export as JSON, for scripts/check-api.
import { dirname, relative } from 'node:path';
import ts from 'typescript';

/** @typedef {{ value: string, members: Record<string, string> }} Entry */

const modules = process.argv.slice(2);
const configFile = ts.findConfigFile(dirname(modules[0]), (path) => ts.sys.fileExists(path)) ?? '';
const root = dirname(configFile);
/** @type {unknown} */
const config = ts.readConfigFile(configFile, (path) => ts.sys.readFile(path)).config;
const program = ts.createProgram(modules, ts.parseJsonConfigFileContent(config, ts.sys, root).options);
const checker = program.getTypeChecker();

/** @param {string} file */
function exportsOf(file) {
  const source = program.getSourceFile(file);
  const module = source && checker.getSymbolAtLocation(source);
  if (!module) throw new Error(`${file} is not a module`);
  return checker.getExportsOfModule(module);
}

/** The alternatives of a union are sorted, since their order follows the compiler's work. @param {ts.Type} type */
function shown(type) {
  const text = checker
    .typeToString(
      type,
      undefined,
      ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope,
    )
    .replaceAll('<ArrayBufferLike>', '');
  return type.isUnion() && !/[({<[]/.test(text)
    ? text
        .split(' | ')
        .sort((a, b) => Number(a === 'undefined') - Number(b === 'undefined') || (a < b ? -1 : 1))
        .join(' | ')
    : text;
}

/** @param {string} text */
const defined = (text) => text.replace(/ \| undefined$/, '');

/** @param {ts.Signature} signature */
function shownCall(signature) {
  const parameters = signature.parameters.map((parameter) => {
    const declaration = /** @type {ts.ParameterDeclaration} */ (parameter.valueDeclaration);
    const name = ts.isIdentifier(declaration.name) ? parameter.name : 'options';
    const mark = checker.isOptionalParameter(declaration) ? '?' : '';
    const type = shown(checker.getTypeOfSymbol(parameter));
    const initial = declaration.initializer ? ` | default ${declaration.initializer.getText()}` : '';
    return `${name}${mark}: ${mark ? defined(type) : type}${initial}`;
  });
  return `(${parameters.join(', ')}) -> ${shown(signature.getReturnType())}`;
}

/** @param {ts.Declaration} declaration */
function isHidden(declaration) {
  const name = ts.getNameOfDeclaration(declaration);
  return (
    program.isSourceFileDefaultLibrary(declaration.getSourceFile()) ||
    (name !== undefined && ts.isPrivateIdentifier(name)) ||
    (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0 ||
    ts.getJSDocTags(declaration).some((tag) => tag.tagName.text === 'internal')
  );
}

/** @param {ts.Type} type */
function shownValue(type) {
  const calls = type.getCallSignatures();
  return calls.length ? calls.map(shownCall).join(' & ') : shown(type);
}

/** @param {ts.Type} type @param {string} prefix @returns {Record<string, string>} */
function membersOf(type, prefix = '') {
  const members = type
    .getProperties()
    .filter((member) => member.name !== 'prototype' && !member.declarations?.some(isHidden))
    .map((member) => {
      const type = shownValue(checker.getTypeOfSymbol(member));
      return /** @type {const} */ ([
        prefix + checker.symbolToString(member),
        member.flags & ts.SymbolFlags.Optional ? `optional ${defined(type)}` : type,
      ]);
    });
  return Object.fromEntries(members.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** @param {ts.Symbol} symbol @returns {Entry} */
function classOf(symbol) {
  const statics = checker.getTypeOfSymbol(symbol);
  const constructors = statics
    .getConstructSignatures()
    .filter(({ declaration }) => !declaration || !isHidden(declaration));
  const members = { ...membersOf(statics, 'static '), ...membersOf(checker.getDeclaredTypeOfSymbol(symbol)) };
  return {
    value: '',
    members: constructors.length ? { constructor: constructors.map(shownCall).join(' & '), ...members } : members,
  };
}

/** @param {ts.Type} type @returns {Entry} */
function typeOf(type) {
  if (type.isUnion()) {
    const alternatives = type.types.map(
      (alternative) => /** @type {const} */ ([`or ${shown(alternative).replaceAll(': ', ':')}`, '']),
    );
    return { value: '', members: Object.fromEntries(alternatives.sort(([a], [b]) => (a < b ? -1 : 1))) };
  }
  const members = checker.isArrayLikeType(type) ? {} : membersOf(type);
  if (Object.keys(members).length) return { value: '', members };
  const expanded = checker.typeToString(
    type,
    undefined,
    ts.TypeFormatFlags.InTypeAlias | ts.TypeFormatFlags.NoTruncation,
  );
  return { value: expanded, members };
}

/** @type {Record<string, Entry>} */
const record = {};
for (const file of modules) {
  const names = exportsOf(file)
    .map(({ name }) => name)
    .sort();
  record[`module ${relative(dirname(modules[0]), file)}`] = {
    value: '',
    members: Object.fromEntries(names.map((name) => [name, ''])),
  };
}
for (const exported of modules.flatMap(exportsOf)) {
  const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  if (symbol.flags & ts.SymbolFlags.Class) {
    record[`class ${exported.name}`] = classOf(symbol);
  } else if (symbol.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.TypeAlias)) {
    record[`type ${exported.name}`] = typeOf(checker.getDeclaredTypeOfSymbol(symbol));
  } else {
    record[`value ${exported.name}`] = { value: shownValue(checker.getTypeOfSymbol(symbol)), members: {} };
  }
}

// Users also depend on the types that those mention, though they cannot import them.
const unexported = new Map(
  program
    .getSourceFiles()
    .filter((file) => !file.isDeclarationFile)
    .flatMap((file) => [...file.statements])
    .filter((node) => ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node))
    .filter(
      (node) => !node.typeParameters && !(`class ${node.name.text}` in record) && !(`type ${node.name.text}` in record),
    )
    .map((node) => [node.name.text, node]),
);
const entries = Object.values(record);
for (const entry of entries) {
  for (const name of JSON.stringify(entry).match(/\w+/g) ?? []) {
    const node = unexported.get(name);
    if (!node) continue;
    unexported.delete(name);
    record[`type ${name}`] = typeOf(checker.getTypeAtLocation(node));
    entries.push(record[`type ${name}`]);
  }
}
console.log(JSON.stringify(record));
