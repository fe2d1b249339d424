import { Option, type Command } from 'commander';
import { PALETTES, type ColourScheme } from '../contract/picture/palette';
import { withAllFolds, withDirection, withGroups } from '../contract/picture/view';
import type { Direction, View } from '../contract/picture/view';
import { toGeometry } from '../export/geometry';
import { toSvg } from '../export/svg';
import { Refusal, emit, modelCommand, openModel, toJson, type OutputOptions } from './command';

interface DrawOptions extends OutputOptions {
  readonly flat?: boolean;
  readonly expandAll?: boolean;
  readonly direction: Direction;
  readonly theme: ColourScheme;
}

export function drawCommand(): Command {
  const theme = new Option('--theme <name>', "the picture's colours");
  const direction = new Option('--direction <way>', 'where edges lead');
  return modelCommand(
    'draw',
    'Draw the graph as SVG or, with --json, give its geometry.',
    'netloupe draw model.onnx -o model.svg',
  )
    .addOption(new Option('--flat', 'one box an operation, no groups').conflicts('expandAll'))
    .option('--expand-all', 'open every group, stack, subgraph and function call')
    .addOption(direction.choices(['down', 'right']).default('down'))
    .addOption(theme.choices(Object.keys(PALETTES)).default('light'))
    .action(async (file: string, options: DrawOptions) => {
      if (!options.json && /\.(png|jpe?g|pdf)$/i.test(options.output ?? '')) {
        throw new Refusal(`cannot write ${options.output}: draw writes SVG, so name the file .svg`);
      }
      const document = await openModel(file);
      const picture = document.draw(viewFor(options, document.firstView()));
      const text = options.json
        ? toJson(toGeometry(picture), 0)
        : toSvg(picture, PALETTES[options.theme]);
      emit(text, options, document);
    });
}

function viewFor({ flat, expandAll, direction }: DrawOptions, firstView: View): View {
  const view = withDirection(firstView, direction);
  if (flat) return withGroups(withAllFolds(view, false), false);
  return expandAll ? withAllFolds(view, true) : view;
}
