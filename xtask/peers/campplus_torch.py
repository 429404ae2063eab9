"""Print the seconds of PyTorch's fastest training step of CAM++ on one thread: with every layer, then without the head.

usage: campplus_torch.py DEFINITION.py
"""

import importlib
import runpy
import sys
import time

STEPS, BATCH, FRAMES, CLASSES = 4, 16, 250, 500

# Only this benchmark needs PyTorch, so it is not among the requirements.
torch = importlib.import_module("torch")


def fastest_step(fixed: tuple[str, ...]) -> float:
    """The layers whose names start with one of `fixed` do not learn."""
    network = runpy.run_path(sys.argv[1])["CAMPPlus"](embedding_size=192, memory_efficient=False).eval()
    for name, parameter in network.named_parameters():
        parameter.requires_grad_(not name.startswith(fixed))
    optimiser = torch.optim.Adam([parameter for parameter in network.parameters() if parameter.requires_grad], 1e-6)
    features, centres = torch.randn(BATCH, FRAMES, 80), torch.randn(192, CLASSES)
    times = []
    for _ in range(STEPS):
        start = time.perf_counter()
        optimiser.zero_grad()
        logits = torch.nn.functional.normalize(network(features)) @ centres
        torch.nn.functional.cross_entropy(logits, torch.arange(BATCH)).backward()
        optimiser.step()
        times.append(time.perf_counter() - start)
    return min(times)


torch.set_num_threads(1)
print(fastest_step(("xvector.dense",)))
print(fastest_step(("xvector.dense", "head")))
