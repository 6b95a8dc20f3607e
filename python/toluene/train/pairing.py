"""Orders the channels so that neighbours tend to be zero together.

The engine's AVX2 kernel multiplies two neighbouring channels at once, and skips a pair only if both
are zero. The order changes nothing that the network computes.
"""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .batches import Batch
from .model import GROUP_CHANNELS, MAX_INPUT, Block, Network


@torch.no_grad()
def find_orders(network: Network, batches: Sequence[Batch]) -> list[list[int]]:
    """The order of the trunk's channels, and then that of each block's hidden ones."""
    channels = network.shape[0]
    together: dict[nn.Module, Tensor] = {}

    def note(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        active = (inputs[0].flatten(0, 2) * 2 * MAX_INPUT > layer.get_buffer("range")).float()
        together[layer] = active.T @ active + together.get(layer, 0)

    blocks = [block for block in network.modules() if isinstance(block, Block)]
    hooks = [it.register_forward_pre_hook(note) for one in blocks for it in (one.first, one.second)]
    for batch in batches:
        network(batch.planes, batch.groups)
    for hook in hooks:
        hook.remove()
    in_trunk = torch.stack([together[block.first] for block in blocks]).sum(0)
    # The first hidden channels are those that groups share, so they must stay the first.
    parts = range(GROUP_CHANNELS), range(GROUP_CHANNELS, channels)
    hidden = [[it for part in parts for it in pairs(together[one.second], part)] for one in blocks]
    return [pairs(in_trunk, range(channels)), *hidden]


def pairs(together: Tensor, channels: range) -> list[int]:
    """Exchanges two channels for as long as that makes pairs active together more often."""
    counts, order, has_gained = together.tolist(), list(channels), True
    while has_gained:
        has_gained = False
        for one in range(len(order)):
            for other in range(one & ~1):
                a, b, beside_a, beside_b = (order[it] for it in (one, other, one ^ 1, other ^ 1))
                now = counts[a][beside_a] + counts[b][beside_b]
                if counts[b][beside_a] + counts[a][beside_b] > now:
                    order[one], order[other], has_gained = b, a, True
    return order


@torch.no_grad()
def reordered(network: Network, orders: Sequence[list[int]]) -> Network:
    """A copy with its channels in those `orders`."""
    network, (trunk, *hidden) = copy.deepcopy(network), orders
    reorder(network.stem, None, trunk)
    by_cell = network.policy, network.hope, network.advantage, network.outlook
    for head in (*by_cell, network.value_hidden, network.error_hidden):
        reorder(head, trunk, None)
    for block, order in zip(network.blocks, hidden, strict=True):
        assert isinstance(block, Block)
        reorder(block.first, trunk, order)
        for layer in filter(None, [block.second, block.pool]):
            reorder(layer, order, trunk)
    return network


def reorder(layer: nn.Module, inputs: list[int] | None, outputs: list[int] | None) -> None:
    for name, tensor in layer.state_dict().items():
        if inputs and name != "bias":
            # Columns come in runs of one weight for each channel: a tap, or a kind of pooling.
            tensor.copy_(tensor.view(-1, len(inputs))[:, inputs].view_as(tensor))
        if outputs and name != "range":
            tensor.copy_(tensor[outputs])
