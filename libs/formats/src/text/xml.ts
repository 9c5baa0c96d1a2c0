import { InputError } from '@roadweave/core';
import { SaxesParser } from 'saxes';
import { readText } from '../files/input.js';
import { excerpt } from './excerpt.js';

export type XmlAttributes = Readonly<Record<string, string | undefined>>;

/** Receives the elements below the root, by their names without namespace prefix. */
export interface XmlVisitor {
  open(name: string, attributes: XmlAttributes, line: number): void;
  /** @param text - The element's content, if it has no children. */
  close(name: string, text: string): void;
}

/** Streams an XML file whose root element must be `rootName`. */
export async function readXml(file: string, rootName: string, visitor: XmlVisitor): Promise<void> {
  const parser = new SaxesParser();
  let hasRoot = false;
  let hasEnded = false;
  let text = '';
  const fail = (problem: string): never => {
    throw new InputError(problem, { file, place: `line ${parser.line}` });
  };
  parser.on('opentag', ({ name, attributes }) => {
    text = '';
    if (hasRoot) visitor.open(localName(name), attributes, parser.line);
    else if (localName(name) === rootName) hasRoot = true;
    else fail(`expected XML with the root <${rootName}>, but found ${excerpt(name)}`);
  });
  parser.on('closetag', ({ name }) => visitor.close(localName(name), text));
  parser.on('text', (content) => (text += content));
  parser.on('cdata', (content) => (text += content));
  parser.on('error', ({ message }) => {
    const cause = message.replace(/^\d+:\d+: /, '').replace(/\.$/, '');
    // Exporters often put a blank line before the declaration, which changes nothing.
    if (cause.includes('must be at the start of the document')) return;
    if (!hasRoot) fail(`expected XML with the root <${rootName}>, in UTF-8 (${cause})`);
    fail(hasEnded ? `the XML ends early; the file is truncated (${cause})` : `malformed XML: ${cause}`);
  });
  for await (const piece of readText(file)) parser.write(piece);
  hasEnded = true;
  parser.close();
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}
