// C's vsnprintf, for the conversions that the library uses. Each character of a string here stands for one byte.

function bytesAt(view: DataView, at: number, most = Infinity): string {
  let text = '';
  for (let i = 0; i < most && view.getUint8(at + i); i++) text += String.fromCharCode(view.getUint8(at + i));
  return text;
}

// JavaScript rounds an exact half up, and C to the even digit.
function rounded(value: number, count: number): { digits: string; exponent: number } {
  const withDigits = (length: number) => {
    const [mantissa, exponent] = value.toExponential(length - 1).split('e');
    return { digits: mantissa.replace('.', ''), exponent: Number(exponent) };
  };
  const { digits, exponent } = withDigits(count + 1);
  const isHalf = /[02468]5$/.test(digits) && withDigits(100).digits === digits.padEnd(100, '0');
  return isHalf ? { digits: digits.slice(0, count), exponent } : withDigits(count);
}

const pointed = (digits: string, at: number) =>
  digits.length > at ? `${digits.slice(0, at)}.${digits.slice(at)}` : digits.padEnd(at, '0');

function scientific(digits: string, exponent: number): string {
  return `${pointed(digits, 1)}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

function magnitude(value: number, conversion: string, precision = 6): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : 'inf';
  if (conversion === 'f') return value.toFixed(precision);
  const { digits, exponent } = rounded(value, conversion === 'e' ? precision + 1 : precision || 1);
  if (conversion === 'e') return scientific(digits, exponent);
  const short = digits.replace(/(?!^)0+$/, '');
  if (exponent < -4 || exponent >= digits.length) return scientific(short, exponent);
  return exponent < 0 ? pointed('0'.repeat(-exponent) + short, 1) : pointed(short, exponent + 1);
}

const CONVERSION = /%(\+?)(0?)(\d*)(?:\.(\*|\d+))?(ll|l|z)?([%cdefgsux])/g;

/** @internal `list` is a va_list: the arguments in a row, each aligned to its size. */
export function print(view: DataView, buffer: number, capacity: number, format: number, list: number): number {
  const next = (size: number) => (list = Math.ceil(list / size) * size + size) - size;
  const convert = (...parts: string[]): string => {
    const [, plus, zero, width, places, length, conversion] = parts;
    if (conversion === '%') return '%';
    const precision = places === '*' ? view.getInt32(next(4), true) : places ? Number(places) : undefined;
    if (conversion === 's') return bytesAt(view, view.getUint32(next(4), true), precision);
    if (conversion === 'c') return String.fromCharCode(view.getUint8(next(4)));
    let sign = plus;
    let text: string;
    if ('efg'.includes(conversion)) {
      const value = view.getFloat64(next(8), true);
      if (value < 0 || Object.is(value, -0)) sign = '-';
      text = magnitude(Math.abs(value), conversion, precision);
    } else {
      const signed = length === 'll' ? view.getBigInt64(next(8), true) : BigInt(view.getInt32(next(4), true));
      const value = conversion === 'd' ? signed : BigInt.asUintN(length === 'll' ? 64 : 32, signed);
      if (value < 0) sign = '-';
      text = (value < 0 ? -value : value).toString(conversion === 'x' ? 16 : 10);
    }
    return zero ? sign + text.padStart(Number(width) - sign.length, '0') : (sign + text).padStart(Number(width));
  };
  const text = bytesAt(view, format).replace(CONVERSION, convert);
  const kept = Math.min(text.length, capacity - 1);
  for (let i = 0; i <= kept; i++) view.setUint8(buffer + i, i < kept ? text.charCodeAt(i) : 0);
  return text.length;
}
