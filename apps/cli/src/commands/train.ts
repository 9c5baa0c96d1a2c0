import { type Command, Option } from 'commander';
import type { NetworkOptions, TrainOptions } from 'roadweave';
import { NETWORK_HELP, parseNumber, profileOption } from '../options.js';
import { progressPrinter, reportText, startText } from '../training-text.js';

interface Options extends NetworkOptions, TrainOptions {
  output: string;
  sigma?: number;
  bound?: number;
}

/** The defaults depend on the preset, and a resumed run keeps its own, so none is set here. */
const NUMBERS = {
  '--sigma <metres>': 'the noise of the training paths, per axis (default: 10; paper: 25)',
  '--bound <metres>': 'the Fréchet distance that the noise stays within (default: 4 sigmas)',
  '--shortest-path <points>': '(default: 5)',
  '--longest-path <points>': 'also the length of the pieces that a trace is cut into (default: 22)',
  '--path-count <paths>': '(default: 260389)',
  '--expansion <copies>': 'noisy copies of each path (default: 50)',
  '--validation-share <share>': 'of the paths, never trained on (default: 0.1)',
  '--validation-paths <paths>': 'on which the finished model is scored (default: 2000)',
  '--drive-share <share>': 'of the batches, sampled as real traces are (default: 0.3; paper: 0)',
  '--grid-size <cells>': 'along each side (default: 1000)',
  '--compression <ratio>': 'tokens over grid cells (default: 0.004; paper: 0.2)',
  '--embedding-size <units>': '(default: 8; paper: 32)',
  '--hidden-size <units>': '(default: 32; paper: 64)',
  '--batch-size <sequences>': '(default: 64; paper: 128)',
  '--learning-rate <rate>': "Adam's highest (default: 0.005)",
  '--beam-width <hypotheses>': '(default: 8)',
  '--seed <number>': '(default: 1)',
};

const SWITCHES = {
  bidirectional: 'the encoder reads both ways (default)',
  attention: 'the decoder attends to the fixes (default)',
  mask: 'choose among the successors near the fix, not among all cells (default; not paper)',
  offsets: 'tell the model how each successor lies to the fixes (default; not paper)',
};

export function addTrainCommand(program: Command): void {
  const command = program
    .command('train')
    .description('train a seq2seq model for one network, on simulated paths and drives')
    .argument('<network>', NETWORK_HELP)
    .requiredOption('-o, --output <folder>', 'gets the model, its checkpoint and its learning curves')
    .addOption(new Option('--head <name>', 'the kind of model').choices(['grid']).default('grid'))
    .option('--preset <name>', "default, or paper: the paper's own configuration, without mask and offsets")
    .option(
      '--minutes <minutes>',
      'for the whole run; 0 saves an untrained model (default: 10; paper: no limit)',
      parseNumber,
    )
    .option('--epochs <count>', 'stop after this many passes over the paths (default: 20)', parseNumber)
    .option('--resume', "go on from the folder's checkpoint")
    .option(
      '--backend <name>',
      'native, webgpu, wasm, or auto: native if it loads, else wasm (default: auto)',
    )
    .addOption(profileOption())
    .optionsGroup('Settings of the model:');
  for (const [flags, help] of Object.entries(NUMBERS)) command.option(flags, help, parseNumber);
  command.option('--cell <kind>', 'gru or lstm (default: gru)');
  for (const [name, help] of Object.entries(SWITCHES)) {
    command.option(`--${name}`, help).option(`--no-${name}`, 'the opposite');
  }

  command.action(async (path: string, { output, sigma, bound, ...options }: Options) => {
    const { openNetwork, trainModel } = await import('roadweave');
    const report = await trainModel(await openNetwork(path, options), output, {
      ...options,
      sigmaMetres: sigma,
      boundMetres: bound,
      onStart: (start) => console.error(startText(start)),
      onProgress: progressPrinter(),
    });
    console.error(reportText(report, output));
  });
}
