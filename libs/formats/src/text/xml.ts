import { SaxesParser } from 'saxes';
import type { InputFile } from '../files/input.js';
import { excerpt } from './excerpt.js';

const MAX_DEPTH = 100;
const MAX_ELEMENT_CHARACTERS = 200_000_000;
/** A declaration of UTF-16 is left aside: the byte-order mark decides that, and .NET writes it above UTF-8 too. */
const LEGACY_ENCODING =
  /^\s*<\?xml[^>]* encoding=["']((?:iso-8859|windows)-\d+|shift_jis|gbk|gb2312|euc-[a-z]+)/i;

export type XmlAttributes = Readonly<Record<string, string | undefined>>;

/** Receives the elements below the root, by their names without namespace prefix. */
export interface XmlVisitor {
  open(name: string, attributes: XmlAttributes, line: number): void;
  /** @param text - The element's content, if it has no children. */
  close(name: string, text: string): void;
}

/** Streams an XML file whose root element must be `rootName`. */
export async function readXml(input: InputFile, rootName: string, visitor: XmlVisitor): Promise<void> {
  const parser = new SaxesParser();
  let hasRoot = false;
  let hasEnded = false;
  let text = '';
  let depth = 0;
  let tagPosition = 0;
  const fail = (problem: string): never => input.fail(problem, `line ${parser.line}`);
  parser.on('opentag', ({ name, attributes }) => {
    text = '';
    tagPosition = parser.position;
    if (++depth > MAX_DEPTH) fail(`elements are nested more than ${MAX_DEPTH} deep`);
    if (hasRoot) visitor.open(localName(name), attributes, parser.line);
    else if (localName(name) === rootName) hasRoot = true;
    else fail(`expected XML with the root <${rootName}>, but found ${excerpt(name)}`);
  });
  parser.on('closetag', ({ name }) => {
    depth--;
    visitor.close(localName(name), text);
  });
  parser.on('text', (content) => (text += content));
  parser.on('cdata', (content) => (text += content));
  parser.on('error', ({ message }) => {
    const cause = message.replace(/^\d+:\d+: /, '').replace(/\.$/, '');
    // Exporters often put a blank line before the declaration, which changes nothing.
    if (cause.includes('must be at the start of the document')) return;
    if (!hasRoot) fail(`expected XML with the root <${rootName}>, in UTF-8 (${cause})`);
    fail(hasEnded ? `the XML ends early; the file is truncated (${cause})` : `malformed XML: ${cause}`);
  });
  for await (const piece of input.text(LEGACY_ENCODING.exec(input.opening)?.[1])) {
    parser.write(piece);
    if (parser.position - tagPosition > MAX_ELEMENT_CHARACTERS) {
      fail(`an element runs on for over ${MAX_ELEMENT_CHARACTERS} characters`);
    }
  }
  hasEnded = true;
  parser.close();
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}
