"""Where the heavy matrix products run, and in which number format."""

import os
import re

import torch

from sameas_loaders.errors import SameasError

# The limits that keep oneDNN, which does torch's bfloat16 products, from the instructions for them.
_WITHOUT_BFLOAT16 = re.compile(r"SSE41|AVX|AVX2.*|AVX512_CORE(_VNNI)?", re.IGNORECASE)


def choose_device(name: str) -> torch.device:
    """`auto` is the GPU when there is one. Any other name is torch's own, such as `cuda:1`."""
    names = ["cpu"]
    if name != "cpu" and (gpu := torch.accelerator.current_accelerator(check_available=True)):
        numbered = (f"{gpu.type}:{i}" for i in range(torch.accelerator.device_count()))
        names = [gpu.type, *numbered, "cpu"]
    if name not in ("auto", *names):
        raise SameasError(
            f"There is no device {name!r} here. Choose from auto, {', '.join(names)}."
        )
    return torch.device(names[0] if name == "auto" else name)


def kind_of(device: torch.device) -> str:
    return "cpu" if device.type == "cpu" else "gpu"


def number_format(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it: emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.get_device_capability(device) >= (8, 0)
    else:
        native = (
            device.type == "cpu"
            and torch.cpu.get_capabilities().get("avx512_bf16", False)
            and not _WITHOUT_BFLOAT16.fullmatch(os.environ.get("ONEDNN_MAX_CPU_ISA", ""))
        )
    return torch.bfloat16 if native else torch.float32
