// JSON as the program reads it: in any Unicode encoding, and with no field given twice.
import { loadText } from 'byway';

// A brace, or a string with the colon that makes it a field's name.
const TOKEN = /[{}]|("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g;

function refuseRepeats(text: string): void {
  const open: Set<unknown>[] = [];
  for (const { 0: token, 1: quoted, 2: colon, index } of text.matchAll(TOKEN)) {
    if (token === '{') open.push(new Set());
    else if (token === '}') open.pop();
    if (!colon) continue;
    const [names, name] = [open[open.length - 1], JSON.parse(quoted) as unknown];
    if (names.has(name)) throw new Error(`line ${text.slice(0, index).split('\n').length}: ${quoted} is given twice`);
    names.add(name);
  }
}

export function readJson(bytes: Uint8Array): unknown {
  const text = loadText(bytes);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    const fault = (cause as Error).message.replace(/ is not valid JSON$/, '').replace(/\s+/g, ' ');
    throw new Error(`it is not valid JSON: ${fault}`, { cause });
  }
  refuseRepeats(text);
  return value;
}
