"""en-fr-general in eager PyTorch: a bidirectional GRU, a GRU decoder in the Luong wiring, and the general score."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence, pack_sequence, pad_sequence

START, STOP = 1, 2


@dataclass
class Side:
    """One side of a batch: packed, so that no work goes into padding, with the way to and from the padded form."""

    packed: PackedSequence
    visible: Tensor  # pairs × longest
    places: Tensor  # of the packed rows, in the flattened padded form

    @classmethod
    def of(cls, sentences: list[list[int]]) -> "Side":
        rows = [torch.tensor(sentence) for sentence in sentences]
        longest = max(map(len, rows))
        places = [i * longest + torch.arange(len(row)) for i, row in enumerate(rows)]
        return cls(
            pack_sequence(rows, enforce_sorted=False),
            pad_sequence(rows, batch_first=True, padding_value=-1) >= 0,
            pack_sequence(places, enforce_sorted=False).data,
        )

    def padded(self, rows: Tensor) -> Tensor:
        flat = rows.new_zeros(self.visible.numel(), rows.shape[1]).index_copy_(0, self.places, rows)
        return flat.view(*self.visible.shape, -1)


@dataclass
class Batch:
    source: Side
    previous: Side
    labels: Tensor

    @classmethod
    def of(cls, pairs: list[list[list[int]]]) -> "Batch":
        sources, targets = ([pair[side] for pair in pairs] for side in (0, 1))
        return cls(Side.of(sources), Side.of([[START, *t[:-1]] for t in targets]), Side.of(targets).packed.data)


def run_packed(gru: nn.GRU, suffix: str, inputs: Tensor, sizes: list[int], state: Tensor) -> tuple[Tensor, Tensor]:
    """One direction of a GRU over packed rows: every state, and each sequence's last.

    nn.GRU does the same, but slices its input at each step, which costs a whole tensor of zeros on the way back.
    """
    w, u, b, c = (getattr(gru, name + suffix) for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh"))
    width, backward = gru.hidden_size, suffix.endswith("reverse")
    steps = functional.linear(inputs, w, b).split(sizes)
    states, ended = [], []
    for projected in reversed(steps) if backward else steps:
        if backward:
            state = functional.pad(state, (0, 0, 0, len(projected) - len(state)))
        elif len(projected) < len(state):
            state, done = state.split([len(projected), len(state) - len(projected)])
            ended.append(done)
        gates, new = projected.split([2 * width, width], 1)
        state_gates, state_new = functional.linear(state, u, c).split([2 * width, width], 1)
        reset, keep = (gates + state_gates).sigmoid_().chunk(2, 1)
        candidate = torch.addcmul(new, reset, state_new).tanh_()
        state = torch.lerp(candidate, state.to(candidate.dtype), keep)
        states.append(state)
    return torch.cat(states[::-1] if backward else states), torch.cat([state, *reversed(ended)])


class Translator(nn.Module):
    def __init__(self, tensors: dict[str, Tensor]) -> None:
        super().__init__()

        def parameter(name: str, turn: bool = False) -> nn.Parameter:
            tensor = tensors[name].float()
            return nn.Parameter((tensor.T if turn else tensor).squeeze().contiguous().clone())

        self.source_table, self.target_table = parameter("source.embedding"), parameter("target.embedding")
        self.score, self.output_bias = parameter("score.W"), parameter("output.b")
        self.combine, self.combine_bias = parameter("combine.W", True), parameter("combine.b")
        embedding, state = self.source_table.shape[1], len(self.score)
        self.encoder, self.decoder = nn.GRU(embedding, state // 2, bidirectional=True), nn.GRU(embedding, state)
        for gru, suffix, name in (
            (self.encoder, "_l0", "encoder.forward"),
            (self.encoder, "_l0_reverse", "encoder.backward"),
            (self.decoder, "_l0", "decoder"),
        ):
            for ours, theirs in {"W": "weight_ih", "U": "weight_hh", "b": "bias_ih", "c": "bias_hh"}.items():
                getattr(gru, theirs + suffix).data = parameter(f"{name}.{ours}", True).data

    def logits(self, batch: Batch) -> Tensor:
        """For each packed row of the targets, given the true pieces before it."""
        source, previous = batch.source.packed, batch.previous.packed
        embedded, sizes = functional.embedding(source.data, self.source_table), source.batch_sizes.tolist()
        zeros = embedded.new_zeros(sizes[0], self.encoder.hidden_size)
        forward, last = run_packed(self.encoder, "_l0", embedded, sizes, zeros)
        backward, first = run_packed(self.encoder, "_l0_reverse", embedded, sizes, zeros[:0])
        keys = torch.cat([forward, backward], 1)
        summary = torch.cat([last, first], 1)[source.unsorted_indices[previous.sorted_indices]]
        embedded = functional.embedding(previous.data, self.target_table)
        states, _ = run_packed(self.decoder, "_l0", embedded, previous.batch_sizes.tolist(), summary)

        scores = batch.previous.padded(states) @ batch.source.padded(functional.linear(keys, self.score)).mT
        weights = scores.masked_fill_(~batch.source.visible[:, None], -torch.inf).softmax(-1)
        contexts = (weights @ batch.source.padded(keys)).flatten(0, 1).index_select(0, batch.previous.places)
        combined = functional.linear(torch.cat([contexts, states], 1), self.combine, self.combine_bias).tanh_()
        return functional.linear(combined, self.target_table, self.output_bias)

    @torch.inference_mode()
    def translate(self, source: list[int]) -> tuple[list[int], list[Tensor]]:
        """The greedy pieces, and the weights of each step."""
        keys, final = self.encoder(self.source_table[source])
        mapped, state = functional.linear(keys, self.score), final.view(1, -1)
        cell, table, bias = self.decoder.all_weights[0], self.target_table, self.output_bias
        combine, combine_bias = self.combine, self.combine_bias
        pieces, weights = [START], []
        while pieces[-1] != STOP and len(weights) < 2 * len(source) + 10:
            state = torch.gru_cell(table[pieces[-1], None], state, *cell)
            weights.append(functional.linear(state, mapped).softmax(1))
            combined = functional.linear(torch.cat([weights[-1] @ keys, state], 1), combine, combine_bias).tanh_()
            pieces.append(int(functional.linear(combined, table, bias).argmax()))
        return pieces[1:], weights
