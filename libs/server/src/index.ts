export { defineServeCommand } from './command.js';
export { DEFAULT_SETTINGS, type Settings } from './settings.js';
export { type RunningServer, type ServerOptions, startServer } from './start-server.js';
