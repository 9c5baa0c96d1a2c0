import { expect, it } from '@jest/globals';
import { CollectedRoads } from './collected-roads.js';
import { PROFILES } from './profiles.js';

it('refuses the first road past the limit, and counts only those that the profile can use', () => {
  const collected = new CollectedRoads(PROFILES.car, 4);
  const add = (highway: string) => collected.addRoad({ id: '', tags: { highway }, lonLats: [0, 0, 1, 1] });

  ['primary', 'steps', 'primary'].forEach(add);

  expect(() => add('primary')).toThrow(
    /^the network is too large: its roads have more than .* cut out the region/,
  );
});
