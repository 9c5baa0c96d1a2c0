export { type AveragePanel, averagePicture, type PanelLayout } from './average-picture.js';
export { type LinePlot, linePlot, type PlotAxis } from './line-plot.js';
