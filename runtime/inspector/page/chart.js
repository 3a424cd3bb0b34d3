// A stacked bar for each recent frame.

import {duration} from './dom.js';

/** @typedef {{colour: string, values: number[]}} Series */

/** As many as the game keeps. */
const FRAMES = 240;
const AXIS_WIDTH = 64;
const MARGIN = 8;

/**
 * The least of 1, 2 and 5 times a power of ten that is not below `value`.
 * @param {number} value
 */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find(step => step * power >= value) ?? 10);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Series[]} series In nanoseconds, from the bottom up.
 */
export function drawChart(canvas, series) {
  const {clientWidth: width, clientHeight: height} = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.scale(devicePixelRatio, devicePixelRatio);

  const totals =
    (series[0]?.values ?? []).map((_, i) => series.reduce((sum, s) => sum + s.values[i], 0));
  // The rare frame that the system interrupted would flatten all the others, so it is cut off.
  const usual = [...totals].sort((a, b) => a - b)[Math.floor(totals.length * 0.97)] ?? 0;
  const step = roundUp(Math.max(usual, 1000) / 4);
  const lines = Math.floor(usual / step) + 1;
  const y = (/** @type {number} */ value) =>
    Math.round(height - MARGIN - (height - 2 * MARGIN) * Math.min(1, value / (step * lines)));

  pen.font = '11px system-ui, sans-serif';
  pen.textAlign = 'right';
  pen.textBaseline = 'middle';
  for (let line = 0; line <= lines; ++line) {
    pen.fillStyle = '#2b3240';
    pen.fillRect(AXIS_WIDTH, y(line * step), width, 1);
    pen.fillStyle = '#8b96a8';
    pen.fillText(line === 0 ? '0' : duration(line * step), AXIS_WIDTH - MARGIN, y(line * step));
  }
  const x = (/** @type {number} */ frame) =>
    Math.round(width - (totals.length - frame) * (width - AXIS_WIDTH) / FRAMES);
  totals.forEach((_, frame) => {
    let below = 0;
    for (const {colour, values} of series) {
      const top = y(below + values[frame]);
      pen.fillStyle = colour;
      pen.fillRect(x(frame), top, Math.max(1, x(frame + 1) - x(frame) - 1), y(below) - top);
      below += values[frame];
    }
  });
}
