/** Rows, points or features of one file that have the same kind of fault. */
export interface Fault {
  effect: 'left out' | 'no position' | 'no time';
  /** That of the first. */
  cause: string;
  count: number;
  /** The first few, such as `line 12`. */
  places: string[];
}

/** What was read from one file, and how. */
export interface FileReport {
  file: string;
  format: string;
  fixes: number;
  /** For a table, the name of the column that has each role. */
  columns: Record<string, string>;
  /** What else was found out or assumed, such as the separator and the unit of times. */
  choices: Record<string, string>;
  faults: Fault[];
}

const LISTED_PLACES = 10;

/** Counts one kind of fault. */
export class Tally implements Fault {
  count = 0;
  cause = '';
  readonly places: string[] = [];

  constructor(readonly effect: Fault['effect']) {}

  add(describe: () => [place: string, cause: string]): void {
    if (++this.count > LISTED_PLACES) return;
    const [place, cause] = describe();
    this.places.push(place);
    this.cause ||= cause;
  }
}
