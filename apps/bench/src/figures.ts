export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** How far the mean of the values would stray by chance. */
export function standardError(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

export const percent = (share: number): string => (100 * share).toFixed(2);

/** A heading and a table in Markdown. */
export function section(heading: string, [header, ...rows]: readonly (readonly string[])[]): string {
  const table = [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`);
  return `## ${heading}\n\n${table.join('\n')}\n`;
}

/** To three figures. */
export const rate = (perSecond: number): string => Number(perSecond.toPrecision(3)).toLocaleString('en');
