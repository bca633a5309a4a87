"""Where the heavy matrix products run, and in which number format."""

import torch

from sameas_loaders.errors import SameasError


def choose_device(name: str) -> torch.device:
    """`auto` is the GPU when there is one. Any other name is torch's own, such as `cuda:1`."""
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise SameasError(f"There is no device {name!r} here. Try 'auto' or 'cpu'.") from error


def number_format(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it: emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32
