import { Option, type Command } from 'commander';
import { COST_MEASURES, type MeasureId } from '../contract/measures-api';
import { PALETTES, type ColourScheme } from '../contract/picture/palette';
import { withAllFolds, withDirection, withGroups } from '../contract/picture/view';
import type { Direction, View } from '../contract/picture/view';
import { toGeometry } from '../export/geometry';
import { toSvg } from '../export/svg';
import { assumptionsFrom, withAssumptionOptions, type AssumptionOptions } from './assumptions';
import { Refusal, emit, modelCommand, openModel, toJson, withProgress } from './command';
import type { OutputOptions } from './command';

interface DrawOptions extends OutputOptions, AssumptionOptions {
  readonly colour?: MeasureId;
  readonly flat?: boolean;
  readonly expandAll?: boolean;
  readonly direction: Direction;
  readonly theme: ColourScheme;
}

export function drawCommand(): Command {
  const theme = new Option('--theme <name>', "the picture's colours");
  const direction = new Option('--direction <way>', 'where edges lead');
  const colour = new Option('--colour <measure>', 'colour the boxes by a cost');
  const command = modelCommand(
    'draw',
    'Draw the graph as SVG or, with --json, give its geometry.',
    'netloupe draw model.onnx -o model.svg',
  );
  return withAssumptionOptions(command)
    .addOption(new Option('--flat', 'one box an operation, no groups').conflicts('expandAll'))
    .option('--expand-all', 'open every group, stack, subgraph and function call')
    .addOption(direction.choices(['down', 'right']).default('down'))
    .addOption(theme.choices(Object.keys(PALETTES)).default('light'))
    .addOption(colour.choices(COST_MEASURES))
    .action(async (file: string, options: DrawOptions) => {
      if (!options.json && /\.(png|jpe?g|pdf)$/i.test(options.output ?? '')) {
        throw new Refusal(`cannot write ${options.output}: draw writes SVG, so name the file .svg`);
      }
      const document = await openModel(file);
      const { types, measures } = document.topics;
      const assumptions = assumptionsFrom(options, document.model);
      // Geometry is the same with inferred types as without.
      if (!options.json) withProgress('inferring types', types.assume(assumptions));
      if (options.colour) withProgress('estimating cost', measures.estimateCost());
      const picture = document.draw(viewFor(options, document.firstView()), options.colour);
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
