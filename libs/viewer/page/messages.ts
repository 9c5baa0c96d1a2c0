import { byId, element } from './dom.js';

/** Says what the page is busy with; empty when it is done. */
export function showStatus(text: string): void {
  byId('status').textContent = text;
}

/** Adds to the problems on show, unless it is among them already. */
export function showProblem(problem: unknown): void {
  const text = problem instanceof Error ? problem.message : String(problem);
  const problems = byId('problems');
  if ([...problems.children].some(({ textContent }) => textContent === text)) return;
  const line = element('p', { title: 'Click to dismiss', onclick: () => line.remove() }, text);
  problems.append(line);
}

export function clearProblems(): void {
  byId('problems').replaceChildren();
}
