import proj4 from 'proj4';

type Projection = InstanceType<typeof proj4.Proj>;
/** What the library knows of a projection, beyond its types. */
type Details = Record<string, number | undefined> & {
  datumCode?: string;
  datum: { datum_params?: number[] };
};

/** Within about a metre of WGS84. */
const MODERN_DATUMS = /wgs|etrs|north_american_1983|nad_?83/i;
const MODERN_RADIUS_METRES = 6_378_137;

/**
 * A `.prj` file names its datum, but seldom says how far that lies from WGS84, which can be hundreds of metres.
 * The EPSG list does, for the system that has the same ellipsoid and origin.
 *
 * @returns `undefined` if the shift cannot be told.
 */
export async function withDatumShift(projection: Projection): Promise<Projection | undefined> {
  const own = detailsOf(projection);
  if (own.datum.datum_params || MODERN_DATUMS.test(own.datumCode ?? '')) return projection;
  const { default: list } = await import('proj4-list');
  const twins = Object.values(list)
    .map(([, definition]) => detailsOf(new proj4.Proj(definition)))
    .filter((listed) => areTwins(listed, own));
  const isAgreed = new Set(twins.map(({ datum }) => String(datum.datum_params))).size === 1;
  const twin = isAgreed
    ? twins[0]
    : twins.find(({ datumCode }) => datumCode && datumCode === listedName(own.datumCode));
  if (twin?.datum.datum_params) {
    own.datum = twin.datum;
    own.datumCode = twin.datumCode ?? 'listed';
    return projection;
  }
  return own.a === MODERN_RADIUS_METRES ? projection : undefined;
}

/** The list has `ggrs87` for `ggrs_1987`. */
function listedName(datumCode = ''): string {
  return datumCode === 'deutsches_hauptdreiecksnetz' ? 'potsdam' : datumCode.replace(/_(19)?/g, '');
}

function detailsOf(projection: Projection): Details {
  return projection as unknown as Details;
}

function areTwins(one: Details, other: Details): boolean {
  const agree = (keys: string[], tolerance: number): boolean =>
    keys.every((key) => Math.abs((one[key] ?? 0) - (other[key] ?? 0)) < tolerance);
  return agree(['a', 'b', 'x0', 'y0'], 0.01) && agree(['lat0', 'long0', 'k0'], 1e-8);
}
