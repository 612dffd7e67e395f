import { list } from '../options.ts';

const MODULES = new Set(
  list(
    'json sys re collections itertools math statistics datetime csv textwrap pprint tomllib yaml base64 platform ast',
  ),
);

/** Every attribute that the code may use. None leads to another module, a file or a process. */
const ATTRIBUTES = new Set(
  list(`load loads dump dumps JSONDecodeError stdin stdout stderr argv exit version read readline readlines write get items keys
    values append extend add update pop sort setdefault count index split rsplit splitlines strip lstrip rstrip join replace
    lower upper startswith endswith find rfind ljust rjust isdigit match search findall finditer sub group groups start end
    DOTALL MULTILINE IGNORECASE Counter defaultdict OrderedDict most_common sqrt floor ceil log mean median datetime now
    fromisoformat fromtimestamp strftime isoformat reader DictReader pprint version_info executable platform prefix
    safe_load safe_load_all safe_dump YAMLError b64decode b64encode urlsafe_b64decode decode encode python_version machine parse`),
);

const REACHES_OUT =
  /\b(exec|eval|compile|[gs]etattr|delattr|globals|locals|vars|breakpoint|help|license|open)\b|__|[^\s -~]/;
const STRING = /#.*|(?:\b([a-zA-Z]{1,2}))?("""|'''|"|')((?:\\[^]|[^\\])*?)\2/g;
const LONGEST = 5000;

/** Whether Python code provably only reads and prints, as a filter for JSON does. */
export function isPurePython(source: string): boolean {
  const code = source.length > LONGEST ? undefined : withoutStrings(source);
  if (code === undefined) return false;
  const rest = code.replace(/(?<![\w.])open\([\w.]+(?:\[\d\])?(?:, ?1)?(?:, ?encoding=0)?\)/g, '0');
  // YAML's plain `load` can build any object.
  if (REACHES_OUT.test(rest) || (/\byaml\b/.test(rest) && /\bload\b/.test(rest))) return false;
  for (const [, from, names = ''] of rest.matchAll(/(?:\bfrom\s+(\S+)\s+)?\bimport\b([^;\n]*)/g)) {
    const known = from ? ATTRIBUTES : MODULES;
    if ((from && !MODULES.has(from)) || !names.split(',').every((name) => known.has(name.trim()))) return false;
  }
  return [...rest.matchAll(/\.[\s\\]*([A-Za-z_]\w*)/g)].every(([, name = '']) => ATTRIBUTES.has(name));
}

/** A string becomes 0, or 1 if it is a mode for reading. The expressions of f-strings are kept, being code.
 * Undefined when the quoting is not plain. */
function withoutStrings(source: string): string | undefined {
  const code = source.replace(STRING, (_, prefix: string | undefined, quote: string | undefined, text: string) => {
    if (!quote) return '';
    if (!prefix && /^r[bt]?$/.test(text)) return '1';
    if (!/[ft]/i.test(prefix ?? '')) return prefix && !/^[rbu]+$/i.test(prefix) ? `${prefix} 0` : '0';
    if (/[{}]/.test(text.replace(/\{[^{}]*\}/g, ''))) return '"';
    return `(${(text.match(/\{[^{}]*\}/g) ?? []).map((field) => withoutStrings(field) ?? '"').join()})`;
  });
  return /["']/.test(code) ? undefined : code;
}
