/** Where in the user's input a fault lies. */
export interface InputPlace {
  /** The path as the user gave it. */
  file?: string;
  /** A place inside the file, such as `line 12` or `feature 3`. */
  place?: string;
}

/** A fault in the user's input or options, as opposed to one of ours. Its message is one line. */
export class InputError extends Error {
  override readonly name = 'InputError';

  /** @param problem - What is wrong and, if it is not obvious, what would mend it. */
  constructor(
    readonly problem: string,
    readonly where: InputPlace = {},
  ) {
    super(describeProblem(problem, where));
  }
}

/** Joins file, place and problem into one line that is safe to print on a terminal. */
export function describeProblem(problem: string, { file, place }: InputPlace): string {
  const location = [file, place].filter(Boolean).join(', ');
  return (location ? `${location}: ${problem}` : problem).replace(/\p{Cc}+/gu, ' ');
}
