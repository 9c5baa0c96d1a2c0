import { expect, it } from '@jest/globals';
import { RedisAddress } from './redis-address.js';

it('reads the host, the port and the database', () => {
  expect(new RedisAddress('rediss://me:secret@[::1]:7000/3')).toEqual({
    name: 'Redis at [::1]:7000',
    database: 3,
  });
  expect(new RedisAddress('redis://localhost')).toEqual({ name: 'Redis at localhost:6379', database: 0 });
});

it.each([
  '',
  'localhost:6379',
  'http://localhost',
  'redis://',
  'redis://me:12#secret@localhost',
  'redis://me:12/secret@localhost',
])('refuses "%s" without quoting it', (url) => {
  expect(() => new RedisAddress(url)).toThrow(/^the Redis URL must look like (?!.*secret)/);
});

it('hides the password where Redis quotes it', () => {
  const address = new RedisAddress('redis://:se%2Fcret@localhost');

  expect(address.causeOf(new Error('ERR bad se/cret'))).toBe('ERR bad ***');
  expect(
    address.causeOf(new Error("ERR unknown command 'hello', with args beginning with: 'AUTH' 'se/c")),
  ).toBe("ERR unknown command 'hello'");
});
