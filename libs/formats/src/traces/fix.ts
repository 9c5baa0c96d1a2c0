/** One fix on its way from a reader to the store. Readers fill the same object again and again. */
export class Fix {
  lon = NaN;
  lat = NaN;
  /** Unix seconds. */
  time = NaN;
  accuracy = NaN;
  heading = NaN;
  speed = NaN;
  /** The rest of its row, as `OtherColumns` packs it. */
  others = '';
}
