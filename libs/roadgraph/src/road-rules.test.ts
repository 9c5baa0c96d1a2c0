import { expect, it } from '@jest/globals';
import { PROFILE_NAMES, PROFILES } from './profiles.js';
import { readRoadRules } from './road-rules.js';
import { parseSpeedLimitKmh } from './speed-limit.js';

const tagsOf = (text: string) => Object.fromEntries(text.split(' ').map((tag) => tag.split('=')));

/** `-` is closed, `!` off limits, and the arrows are the directions allowed. */
function verdicts(tags: string) {
  return PROFILE_NAMES.map((name) => {
    const rules = readRoadRules(tagsOf(tags), PROFILES[name]);
    return !rules
      ? '-'
      : rules.offLimits
        ? '!'
        : (rules.allowed[1] ? '<' : '') + (rules.allowed[0] ? '>' : '');
  }).join(' ');
}

it.each([
  ['name=Unclassed', '<> <> <> <>'],
  ['highway=B-road', '<> <> <> <>'],
  ['highway=raceway', '- - - -'],
  ['highway=residential', '<> <> <> <>'],
  ['highway=motorway', '> > - -'],
  ['highway=motorway oneway=no', '<> <> - -'],
  ['highway=trunk motorroad=yes', '<> <> - -'],
  ['highway=footway', '- - ! <>'],
  ['highway=footway access=yes', '- - ! <>'],
  ['highway=footway bicycle=yes', '- - <> <>'],
  ['highway=footway bicycle=no', '- - - <>'],
  ['highway=cycleway', '- - <> <>'],
  ['highway=pedestrian', '! ! ! <>'],
  ['highway=pedestrian area=yes', '- - ! <>'],
  ['highway=pedestrian motor_vehicle=no psv=yes', '- <> ! <>'],
  ['highway=busway', '- <> - -'],
  ['highway=construction motor_vehicle=yes', '- - - -'],
  ['highway=service access=no', '- - - -'],
  ['highway=service access=no bus=yes foot=yes', '- <> - <>'],
  ['highway=service access=psv', '- <> - -'],
  ['highway=service access=private', '<> <> <> <>'],
  ['highway=service vehicle=no', '- - - <>'],
  ['highway=service motorcar=no', '- <> <> <>'],
  ['highway=track motor_vehicle=agricultural;forestry', '- - <> <>'],
  ['highway=primary motor_vehicle=no motor_vehicle:conditional=yes@(night)', '<> <> <> <>'],
  ['highway=primary oneway=yes', '> > > <>'],
  ['highway=primary oneway=-1', '< < < <>'],
  ['highway=primary oneway=reversible', '<> <> <> <>'],
  ['highway=primary junction=roundabout', '> > > <>'],
  ['highway=primary oneway=yes oneway:bicycle=no oneway:psv=no', '> <> <> <>'],
  ['highway=primary oneway=yes cycleway:left=opposite_lane', '> > <> <>'],
  ['highway=primary oneway=yes busway=opposite_lane', '> <> > <>'],
  ['highway=primary motor_vehicle:backward=no', '> > <> <>'],
  ['route=ferry motorcar=no', '- <> <> <>'],
])('reads %s for car, bus, bike and foot as %s', (tags, expected) => {
  expect(verdicts(tags)).toBe(expected);
});

it('takes speeds from the limit in each direction, else from the class', () => {
  const speeds = (tags: string) => readRoadRules(tagsOf(tags), PROFILES.car)?.speedsKmh;
  expect(speeds('highway=primary maxspeed=50 maxspeed:backward=30')).toEqual([50, 30]);
  expect(speeds('highway=residential maxspeed=signals')).toEqual([30, 30]);
  expect(speeds('name=Unclassed')).toEqual([0, 0]);
});

it('makes through traffic shun private roads most, and main roads not at all', () => {
  const reluctance = (tags: string) => readRoadRules(tagsOf(tags), PROFILES.car)?.reluctance;
  expect(
    ['highway=primary', 'highway=residential', 'highway=primary access=private'].map(reluctance),
  ).toEqual([0, 1 - 3 / 7, 1]);
});

it.each([
  ['50', 50],
  ['30 mph', 48.28032],
  ['80 km/h', 80],
  ['50;30', 50],
  ['DE:urban', 50],
  ['DE:zone30', 30],
  ['walk', 7],
  ['0', undefined],
  ['constructor', undefined],
])('reads the limit %s as %s km/h', (value, kmh) => {
  expect(parseSpeedLimitKmh(value)).toBe(kmh);
});
