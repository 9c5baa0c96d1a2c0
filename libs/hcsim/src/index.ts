export { cSim, geographicHcSim, hcSim } from './similarity.js';
