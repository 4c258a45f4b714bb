"""Saves the logits that DistilGPT2 gives after each token of a sentence. It downloads the model.

usage: logits.py OUTPUT.npy

DistilGPT2 is Hugging Face's, and has the Apache 2.0 licence.
"""

import sys

import huggingface_hub
import numpy as np
import safetensors.numpy
import tokenizers
from numpy.typing import NDArray

Array = NDArray[np.float32]

MODEL = "distilbert/distilgpt2"
LAYERS, HEADS = 6, 12
SENTENCE = "The capital of France is Paris, and the capital of the United States of"


class Model:
    def __init__(self) -> None:
        path = huggingface_hub.hf_hub_download(MODEL, "model.safetensors")
        tensors = safetensors.numpy.load_file(path)
        self.weights: dict[str, Array] = {
            name.removeprefix("transformer."): tensor for name, tensor in tensors.items()
        }

    def linear(self, name: str, x: Array) -> Array:
        return x @ self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def normalise(self, name: str, x: Array) -> Array:
        centred = x - x.mean(-1, keepdims=True)
        standard: Array = centred / np.sqrt(centred.var(-1, keepdims=True) + 1e-5)
        return standard * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def attend(self, name: str, x: Array) -> Array:
        parts = self.linear(f"{name}.c_attn", x).reshape(len(x), 3, HEADS, -1)
        queries, keys, values = parts.transpose(1, 2, 0, 3)
        scores = queries @ keys.transpose(0, 2, 1) / queries.shape[-1] ** 0.5
        scores = np.where(np.tri(len(x), dtype=bool), scores, -np.inf)
        attention = np.exp(scores - scores.max(-1, keepdims=True))
        attention /= attention.sum(-1, keepdims=True)
        return self.linear(f"{name}.c_proj", (attention @ values).transpose(1, 0, 2).reshape(x.shape))

    def feed_forward(self, name: str, x: Array) -> Array:
        wide = self.linear(f"{name}.c_fc", x)
        gate = np.tanh((2 / np.pi) ** 0.5 * (wide + 0.044715 * wide**3))
        return self.linear(f"{name}.c_proj", wide * (1 + gate) / 2)

    def logits(self, tokens: list[int]) -> Array:
        x = self.weights["wte.weight"][tokens] + self.weights["wpe.weight"][: len(tokens)]
        for layer in range(LAYERS):
            x = x + self.attend(f"h.{layer}.attn", self.normalise(f"h.{layer}.ln_1", x))
            x = x + self.feed_forward(f"h.{layer}.mlp", self.normalise(f"h.{layer}.ln_2", x))
        return self.normalise("ln_f", x) @ self.weights["wte.weight"].T


def main() -> None:
    tokenizer = tokenizers.Tokenizer.from_file(huggingface_hub.hf_hub_download(MODEL, "tokenizer.json"))
    logits = Model().logits(tokenizer.encode(SENTENCE).ids)
    next_word = tokenizer.decode([int(logits[-1].argmax())])
    if next_word != " America":
        sys.exit(f"the model goes on with {next_word!r}, so these are not its logits")
    np.save(sys.argv[1], logits.astype(np.float32))


if __name__ == "__main__":
    main()
