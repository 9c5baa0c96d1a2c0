export type Attributes = Readonly<Record<string, string | number | undefined>>;

/** Makes text safe inside an element or attribute. XML allows no control characters, even escaped. */
function escaped(text: string): string {
  return text
    .replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' ')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Pixels to a tenth. */
function pixels(value: number): string {
  return String(Math.round(value * 10) / 10);
}

/** An element around other elements. Users' words go in through {@link text} or {@link tooltip} only. */
export function element(name: string, attributes: Attributes, children: readonly string[] = []): string {
  const pairs = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}="${typeof value === 'number' ? pixels(value) : escaped(value)}"`,
  );
  return `<${name}${pairs.join('')}>${children.join('')}</${name}>\n`;
}

export function text(x: number, y: number, words: string, attributes: Attributes = {}): string {
  return element('text', { x, y, ...attributes }, [escaped(words)]);
}

export function tooltip(words: string): string {
  return element('title', {}, [escaped(words)]);
}

/** A line through pixels given as `x0, y0, x1, y1, ...`. */
export function polyline(
  points: ArrayLike<number>,
  attributes: Attributes,
  children?: readonly string[],
): string {
  return element(
    'polyline',
    { points: Array.from(points, pixels).join(' '), fill: 'none', ...attributes },
    children,
  );
}

/** A key to the lines of a picture, in one row. */
export function legend(
  x: number,
  y: number,
  entries: readonly { label: string; style: Attributes }[],
): string {
  let left = x;
  const parts = entries.map(({ label, style }) => {
    const part = polyline([left, y - 4, left + 18, y - 4], style) + text(left + 23, y, label);
    left += 38 + 7 * label.length;
    return part;
  });
  return element('g', {}, parts);
}

export function svgDocument(width: number, height: number, children: readonly string[]): string {
  const attributes = {
    xmlns: 'http://www.w3.org/2000/svg',
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    'font-family': 'DejaVu Sans, Verdana, sans-serif',
    'font-size': 12,
    'stroke-linejoin': 'round',
  };
  return element('svg', attributes, [element('rect', { width, height, fill: 'white' }), ...children]);
}
