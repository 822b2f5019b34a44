"""The encoder of OpenAI's Whisper-tiny (MIT licence), from which one half of the tone network starts."""

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from tonelib.errors import InputError

REPOSITORY, REVISION = "openai/whisper-tiny", "169d4a4341b33bc18d8881c4b69c2e104e1cc0af"
BANDS, WIDTH, HEADS, LAYERS = 80, 384, 6, 4
# Slaney's mel scale: even steps up to 1 kHz, which is 15 mels, and even ratios above.
_MELS = np.linspace(0, 15 + 27 * np.log(8) / np.log(6.4), BANDS + 2)
EDGES = np.where(_MELS < 15, _MELS * 1000 / 15, 1000 * 6.4 ** ((_MELS - 15) / 27))
USUAL_POWER = 0.024  # of a band of speech recorded at an ordinary level, on Whisper's scale


def published() -> str:
    """The file of weights, fetched once into Hugging Face's cache."""
    try:
        return hf_hub_download(REPOSITORY, "model.safetensors", revision=REVISION)
    except OSError as error:
        raise InputError(
            f"Training starts from {REPOSITORY} (151 MB), which could not be fetched from Hugging Face. "
            f"Connect to the internet, or point HF_HOME at a cache that holds it. ({error})"
        ) from error


def log_mel(power: Tensor) -> Tensor:
    """Whisper's input, from each band's power over the mean power of the speech."""
    return torch.log((power + 1e-5) * USUAL_POWER) / (4 * np.log(10)) + 1


class Layer(nn.Module):
    """Its parts have the names that the published weights give them."""

    def __init__(self) -> None:
        super().__init__()
        self.self_attn = nn.ModuleDict(
            {f"{name}_proj": nn.Linear(WIDTH, WIDTH, bias=name != "k") for name in ("q", "k", "v", "out")}
        )
        self.self_attn_layer_norm, self.final_layer_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, frames: Tensor) -> Tensor:
        normal = self.self_attn_layer_norm(frames)
        shape = (frames.shape[0], -1, HEADS, WIDTH // HEADS)
        query, key, value = (self.self_attn[f"{name}_proj"](normal).reshape(shape).transpose(1, 2) for name in "qkv")
        # Written out, since on a CPU the fused attention is several times as slow to learn.
        attended = ((query / 8 @ key.transpose(2, 3)).softmax(3) @ value).transpose(1, 2).flatten(2)
        frames = frames + self.self_attn["out_proj"](attended)
        return frames + self.fc2(functional.gelu(self.fc1(self.final_layer_norm(frames))))


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.conv2 = nn.Conv1d(BANDS, WIDTH, 3, padding=1), nn.Conv1d(WIDTH, WIDTH, 3, 2, padding=1)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.layer_norm = nn.LayerNorm(WIDTH)
        self.rates = nn.Buffer(torch.logspace(0, -4, WIDTH // 2), persistent=False)

    def load_published(self) -> "Encoder":
        weights = load_file(published())
        self.load_state_dict({name: weights[f"model.encoder.{name}"] for name in self.state_dict()})
        self.conv1.requires_grad_(False)
        self.conv2.requires_grad_(False)
        return self

    def forward(self, mel: Tensor) -> Tensor:
        """From (items, frames, bands) to a quarter as many frames."""
        frames = functional.gelu(self.conv2(functional.gelu(self.conv1(mel.transpose(1, 2))))).transpose(1, 2)
        places = torch.arange(frames.shape[1], device=mel.device)[:, None]
        # Places count from 0 in training too: Whisper loses much of what it knows if they are shifted.
        frames = self.layers[0](torch.cat([(places * self.rates).sin(), (places * self.rates).cos()], -1) + frames)
        # Whisper keeps 50 frames a second throughout. Its upper layers do as well on 25, at half the cost.
        frames = halved(frames)
        for layer in self.layers[1:]:
            frames = layer(frames)
        return self.layer_norm(frames)


def halved(frames: Tensor) -> Tensor:
    """The mean of each pair of frames. An odd last frame is dropped."""
    return (frames[:, :-1:2] + frames[:, 1::2]) / 2
