"""CAM++ as an ONNX graph, for timing onnxruntime and for testing `systems import`.

usage: campplus_onnx.py export CAMPPLUS.system OUT.onnx
       campplus_onnx.py time MODEL.onnx FRAMES.f32     prints the seconds of the fastest run on one thread, then the embedding
"""

import sys
import time
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

SEGMENT = 100
RUNS = 7


class Graph:
    """Builds the network node by node, in the order of its published definition."""

    def __init__(self, weights: dict[str, NDArray[Any]]) -> None:
        self.weights = {name.removeprefix("engine0."): array for name, array in weights.items()}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, values: object) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(values), f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def conv(self, x: str, name: str, kernel: list[int], stride: int = 1, dilation: int = 1) -> str:
        weight = self.weights[f"{name}.weight"]
        inputs = [x, self.constant(weight.reshape(len(weight), -1, *kernel))]
        if f"{name}.bias" in self.weights:
            inputs.append(self.constant(self.weights[f"{name}.bias"].ravel()))
        pads, rest = [size // 2 * dilation for size in kernel] * 2, [1] * (len(kernel) - 1)
        return self.node("Conv", *inputs, pads=pads, strides=[stride, *rest], dilations=[dilation, *rest])

    def norm(self, x: str, name: str) -> str:
        mean, variance = (self.weights[f"{name}.running_{part}"].ravel() for part in ("mean", "var"))
        scale = self.weights.get(f"{name}.weight", np.ones_like(mean)).ravel()
        shift = self.weights.get(f"{name}.bias", np.zeros_like(mean)).ravel()
        return self.node("BatchNormalization", x, *map(self.constant, (scale, shift, mean, variance)))

    def activate(self, x: str, name: str) -> str:
        return self.node("Relu", self.norm(x, name))

    def residual(self, x: str, name: str, stride: int) -> str:
        y = self.activate(self.conv(x, f"{name}.conv1", [3, 3], stride), f"{name}.bn1")
        y = self.norm(self.conv(y, f"{name}.conv2", [3, 3]), f"{name}.bn2")
        if stride > 1:
            x = self.norm(self.conv(x, f"{name}.shortcut.0", [1, 1], stride), f"{name}.shortcut.1")
        return self.node("Relu", self.node("Add", x, y))

    def dense_layer(self, x: str, name: str, dilation: int, length: str) -> str:
        y = self.conv(self.activate(x, f"{name}.nonlinear1.batchnorm"), f"{name}.linear1", [1])
        y = self.activate(y, f"{name}.nonlinear2.batchnorm")
        means = self.node("AveragePool", y, kernel_shape=[SEGMENT], strides=[SEGMENT], ceil_mode=1, count_include_pad=0)
        means = self.node("Expand", self.node("Unsqueeze", means, self.constant([3])), self.constant([SEGMENT]))
        means = self.node("Reshape", means, self.constant([0, 0, -1]))
        means = self.node("Slice", means, self.constant([0]), length, self.constant([2]))
        context = self.node("Add", self.node("ReduceMean", y, axes=[2]), means)
        hidden = self.node("Relu", self.conv(context, f"{name}.cam_layer.linear1", [1]))
        gate = self.node("Sigmoid", self.conv(hidden, f"{name}.cam_layer.linear2", [1]))
        local = self.conv(y, f"{name}.cam_layer.linear_local", [3], dilation=dilation)
        return self.node("Concat", x, self.node("Mul", local, gate), axis=1)

    def network(self, x: str) -> str:
        x = self.node("Unsqueeze", self.node("Transpose", x, perm=[0, 2, 1]), self.constant([1]))
        x = self.activate(self.conv(x, "head.conv1", [3, 3]), "head.bn1")
        for layer in ("head.layer1", "head.layer2"):
            x = self.residual(self.residual(x, f"{layer}.0", 2), f"{layer}.1", 1)
        x = self.activate(self.conv(x, "head.conv2", [3, 3], 2), "head.bn2")
        x = self.conv(self.node("Reshape", x, self.constant([0, 320, -1])), "xvector.tdnn.linear", [5], 2)
        x = self.activate(x, "xvector.tdnn.nonlinear.batchnorm")
        length = self.node("Gather", self.node("Shape", x), self.constant([2]))
        for block, (count, dilation) in enumerate([(12, 1), (24, 2), (16, 2)], 1):
            for index in range(1, count + 1):
                x = self.dense_layer(x, f"xvector.block{block}.tdnnd{index}", dilation, length)
            x = self.activate(x, f"xvector.transit{block}.nonlinear.batchnorm")
            x = self.conv(x, f"xvector.transit{block}.linear", [1])
        x = self.activate(x, "xvector.out_nonlinear.batchnorm")
        mean, steps = self.node("ReduceMean", x, axes=[2]), self.node("Cast", length, to=TensorProto.FLOAT)
        squares = self.node("ReduceSumSquare", self.node("Sub", x, mean), axes=[2])
        variance = self.node("Div", squares, self.node("Sub", steps, self.constant(np.float32(1))))
        x = self.conv(self.node("Concat", mean, self.node("Sqrt", variance), axis=1), "xvector.dense.linear", [1])
        return self.node("Flatten", self.norm(x, "xvector.dense.nonlinear.batchnorm"))


def export(system: str, out: str) -> None:
    graph = Graph(load_file(system))
    inputs = [helper.make_tensor_value_info("feature", TensorProto.FLOAT, ["batch", "frames", 80])]
    outputs = [helper.make_tensor_value_info(graph.network("feature"), TensorProto.FLOAT, ["batch", 192])]
    body = helper.make_graph(graph.nodes, "campplus", inputs, outputs, graph.constants)
    onnx.save(helper.make_model(body, opset_imports=[helper.make_opsetid("", 13)], ir_version=8), out)


def fastest(model: str, frames: str) -> list[float]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    features = np.fromfile(frames, "<f4").reshape(1, -1, 80)
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        embedding = session.run(None, {"feature": features})[0][0]
        times.append(time.perf_counter() - start)
    return [min(times), *embedding.tolist()]


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["export", system, out]:
            export(system, out)
        case ["time", model, frames]:
            print(*fastest(model, frames))
        case _:
            sys.exit(__doc__)
