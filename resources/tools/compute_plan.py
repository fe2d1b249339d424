"""Writes Core ML's compute plan for a model as JSON, for Netloupe to lay over its graph.

    python compute_plan.py Model.mlpackage plan.json [--units CPU_AND_NE]

It needs macOS 14.4 and coremltools 8.1, or later ones. It was written from the sources of
coremltools, and has not been run on a Mac.
"""

import argparse
import json

import coremltools as ct
from coremltools.models.compute_plan import MLComputePlan


def step(kind, **data):
    return {kind: {"data": data} if data else {}}


def device(compute_device):
    """MLNeuralEngineComputeDevice is "NeuralEngine"."""
    return type(compute_device).__name__.removeprefix("ML").removesuffix("ComputeDevice")


def info(path, usage, cost=None):
    return {
        "path": {"components": path},
        "estimatedCost": cost.weight if cost else None,
        "deviceUsage": {
            "preferred": device(usage.preferred_compute_device),
            "supported": [device(each) for each in usage.supported_compute_devices],
        },
    }


def block_infos(plan, block, path):
    # An operation without a result, such as write_state, has no path.
    for operation in (each for each in block.operations if each.outputs):
        own = path + [step("programOperation", outputName=operation.outputs[0].name)]
        if usage := plan.get_compute_device_usage_for_mlprogram_operation(operation):
            yield info(own, usage, plan.get_estimated_cost_for_mlprogram_operation(operation))
        for index, inner in enumerate(operation.blocks):
            yield from block_infos(plan, inner, own + [step("programBlock", index=index)])


def model_infos(plan, structure, path):
    if structure.program:
        for name, function in structure.program.functions.items():
            body = [step("program"), step("programFunction", name=name), step("programBlock", index=-1)]
            yield from block_infos(plan, function.block, path + body)
    elif structure.neuralnetwork:
        for layer in structure.neuralnetwork.layers:
            if usage := plan.get_compute_device_usage_for_neuralnetwork_layer(layer):
                own = [step("neuralNetwork"), step("neuralNetworkLayer", name=layer.name)]
                yield info(path + own, usage)
    elif structure.pipeline:
        for name, member in structure.pipeline.sub_models:
            yield from model_infos(plan, member, path + [step("pipeline"), step("pipelineModel", name=name)])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", help="an .mlpackage, .mlmodel or .mlmodelc")
    parser.add_argument("output", help="the JSON file to write")
    parser.add_argument("--units", choices=[unit.name for unit in ct.ComputeUnit], default="ALL")
    arguments = parser.parse_args()

    model = arguments.model.rstrip("/")
    compiled = model if model.endswith(".mlmodelc") else ct.models.utils.compile_model(model)
    plan = MLComputePlan.load_from_path(compiled, ct.ComputeUnit[arguments.units])
    infos = list(model_infos(plan, plan.model_structure, []))
    with open(arguments.output, "w", encoding="utf-8") as file:
        json.dump({"infos": infos}, file)


if __name__ == "__main__":
    main()
