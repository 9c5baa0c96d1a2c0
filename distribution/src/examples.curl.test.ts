import { PAGES_TO_RUN, runExamples } from './testing/run-examples.js';

runExamples(PAGES_TO_RUN.filter(({ needsRedis }) => !needsRedis));
