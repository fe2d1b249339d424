import { InvalidArgumentError } from 'commander';
import { COST_MEASURES, PRECISION, type MeasureId } from '../contract/measures-api';
import { PALETTES, type ColourScheme } from '../contract/picture/palette';
import { withAllFolds, withDirection, withGroups } from '../contract/picture/view';
import type { Direction, View } from '../contract/picture/view';
import { FLOAT16, NEURAL_ENGINE, isTarget } from '../contract/targets';
import { toGeometry } from '../export/picture/geometry';
import { toJson } from '../export/text';
import { assumptionsFrom, type AssumptionOptions } from './assumptions';
import { run, CommandError, emit, extensionOf, ModelCommand, openModel, saveTo } from './command';
import type { OutputOptions } from './command';
import { print } from './stdout';

interface DrawOptions extends OutputOptions, AssumptionOptions {
  readonly colour?: MeasureId;
  readonly scale?: number;
  readonly flat?: boolean;
  readonly expandAll?: boolean;
  readonly direction?: Direction;
  readonly slide?: boolean;
  readonly transparent?: boolean;
  readonly theme: ColourScheme;
}

const COLOURINGS = [...COST_MEASURES, PRECISION, NEURAL_ENGINE, FLOAT16];

export const drawCommand = new ModelCommand(
  'draw',
  'Draw the graph as SVG or PNG or, with --json, give its geometry.',
  'netloupe draw model.onnx -o model.svg',
)
  .sizeOptions()
  .exclusive('--flat', 'one box an operation, no groups', ['expandAll'])
  .option('--expand-all', 'open every group, stack, subgraph and function call')
  .choice('--direction <way>', 'where edges lead: down, or with --slide what fits best', [
    'down',
    'right',
  ])
  .choice('--theme <name>', "the picture's colours", Object.keys(PALETTES), 'light')
  .choice('--colour <measure>', 'colour the boxes by a cost, a type or suspects', COLOURINGS)
  .option('--slide', 'fit the picture to 16:9')
  .option('--transparent', 'leave out the background')
  .option('--scale <factor>', 'for PNG: pixels to one of the picture’s', positive)
  .action(draw);

async function draw(file: string, options: DrawOptions): Promise<void> {
  const { output, json, colour: colouring, theme: scheme, scale } = options;
  checkExtension(options);
  const document = await openModel(file);
  const assumptions = assumptionsFrom(options, document.api);
  const { diagram } = document.api;
  const view = viewFor(options, diagram.firstView());
  const picture = await run('laying out', diagram.draw(view));
  // Geometry is the same with inferred types as without.
  if (json) return emit(toJson(toGeometry(picture), 0), options);

  const context = {
    types: assumptions,
    cost: COST_MEASURES.some((each) => each === colouring) ? assumptions : undefined,
    checks: colouring && isTarget(colouring) ? { assumptions, targets: [colouring] } : undefined,
  };
  const outputs = await run('inferring types', document.outputsAt(context));
  const kind = extensionOf(options) === 'png' ? 'png' : 'svg';
  const typed = await run('inferring types', document.at(context));
  const worst = colouring && (await run('drawing', typed.diagram.worstMembers(view, colouring)));
  const request = {
    what: 'picture',
    kind,
    view: worst || view,
    colouring,
    scheme,
    scale,
    isTransparent: options.transparent,
    fitsSlide: options.slide,
    mayRearrange: options.slide && !options.direction,
  } as const;
  if (output !== undefined) return saveTo(output, request, document, context);
  await run('drawing', outputs.writerOf(request)(print));
}

/** A name without an extension, such as `/dev/stdout`, promises nothing. */
function checkExtension(options: DrawOptions): void {
  const written = options.json ? ['json'] : ['svg', 'png'];
  if (['', ...written].includes(extensionOf(options))) return;
  const advice = options.json
    ? 'draw --json writes JSON, so name the file .json'
    : 'draw writes SVG and PNG, so name the file .svg or .png';
  throw new CommandError(`cannot write ${options.output}: ${advice}`);
}

function positive(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

function viewFor({ flat, expandAll, direction }: DrawOptions, firstView: View): View {
  const view = withDirection(firstView, direction ?? 'down');
  if (flat) return withGroups(withAllFolds(view, false), false);
  return expandAll ? withAllFolds(view, true) : view;
}
