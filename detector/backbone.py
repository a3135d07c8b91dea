"""Starting EAST's feature stem from ImageNet weights."""

import re

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch.nn.utils.fusion import fuse_conv_bn_weights

from ..core.maps import SPREAD_RGB
from .network import East

BACKBONE = "timm/mobilenetv4_conv_small.e2400_r224_in1k"
_FOLDED = {0: ("conv_stem", "bn1"), 2: ("blocks.0.0.conv", "blocks.0.0.bn1"), 4: ("blocks.0.1.conv", "blocks.0.1.bn1")}
_STAGES = {"1": "stride8", "2": "stride16", "3": "stride32"}


def load_imagenet_stem(network: East) -> None:
    """Download the backbone from the Hugging Face hub and copy the layers that EAST uses."""
    theirs = load_file(hf_hub_download(BACKBONE, "model.safetensors"))
    theirs["conv_stem.weight"] /= torch.from_numpy(SPREAD_RGB).view(
        1, 3, 1, 1
    )  # EAST's input is centred but not scaled
    ours = network.state_dict()
    for index, (conv, norm) in _FOLDED.items():
        mean, variance, gain, bias = (theirs[f"{norm}.{p}"] for p in ("running_mean", "running_var", "weight", "bias"))
        fused = fuse_conv_bn_weights(theirs[f"{conv}.weight"], None, mean, variance, 1e-5, gain, bias)
        ours[f"stride4.{index}.weight"], ours[f"stride4.{index}.bias"] = fused
    for name, value in theirs.items():
        if match := re.fullmatch(r"blocks\.([123])\.(.+)\.(conv|bn1?)\.(\w+)", name):
            stage, block, layer, tensor = match.groups()
            key = f"{_STAGES[stage]}.{block}.{0 if layer == 'conv' else 1}.{tensor}"
            if key in ours:
                ours[key] = value
    network.load_state_dict(ours)
