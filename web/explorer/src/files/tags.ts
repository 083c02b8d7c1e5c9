// Tags by the names of materials, groups and objects, with the rules of `byway bake --tag`.
export type FindTag = (name: string) => number | undefined;

const MOST_NAMES_SHOWN = 8;

/** `*` stands for any text. */
function matches(pattern: string, name: string): boolean {
  const [first, ...others] = pattern.split('*');
  const last = others.pop();
  if (last === undefined) return name === first;
  let at = name.startsWith(first) ? first.length : Infinity;
  for (const piece of others) at = name.includes(piece, at) ? name.indexOf(piece, at) + piece.length : Infinity;
  return at <= name.length - last.length && name.endsWith(last);
}

function readRules(text: string): { pattern: string; tag: number }[] {
  const items = text.split(';').filter((item) => item.trim());
  return items.map((item) => {
    const parts = /^(.*\S)\s*=\s*(\d+)$/.exec(item.trim().normalize());
    if (!parts) throw new Error(`Tags: "${item.trim()}" must be a name, "=" and a whole number`);
    return { pattern: parts[1], tag: Number(parts[2]) };
  });
}

/** Lends `use` a lookup for rules such as "road*=1; mud=2", and then refuses any rule that has matched nothing. */
export function withTags<T>(text: string, use: (find: FindTag | undefined) => T): T {
  const rules = readRules(text);
  if (!rules.length) return use(undefined);
  const seen = new Set<string>();
  const result = use((given) => {
    const name = given.normalize();
    seen.add(name);
    return rules.find(({ pattern }) => matches(pattern, name))?.tag;
  });
  const names = [...seen];
  const idle = rules.find(({ pattern }) => !names.some((name) => matches(pattern, name)));
  if (!idle) return result;
  const hint = names.length ? `the names include ${names.slice(0, MOST_NAMES_SHOWN).join('; ')}` : 'there are no names';
  throw new Error(`Tags: "${idle.pattern}" matches no material or object; ${hint}`);
}
