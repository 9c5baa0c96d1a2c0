export const NOON = Date.UTC(2024, 2, 14, 12) / 1000;

export const DRIVE = [
  { lon: -8.5, lat: 41.25, time: NOON },
  { lon: -8.50125, lat: 41.25025, time: NOON + 60 },
  { lon: -8.5025, lat: 41.251, time: NOON + 120 },
];
