"""The network. The engine's `src/net` computes the same function in integers."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .. import Network as EngineNetwork
from .convolution import HexConvolution

PLANES, EMPTY_PLANE = EngineNetwork.PLANES, EngineNetwork.EMPTY_PLANE
MAX_INPUT, VALUE_UNITS = EngineNetwork.MAX_INPUT, EngineNetwork.VALUE_UNITS
# The channels whose maxima the stones of a group share.
GROUP_CHANNELS = EngineNetwork.GROUP_CHANNELS
ERROR_UNITS = EngineNetwork.ERROR_UNITS
# The logit of the error that a value is first expected to have, which is nine points.
FIRST_ERROR = -2.3
# A file may do without these layers.
OPTIONAL_LAYERS = "outlook", "hope", "error_hidden", "error"


class Outputs(NamedTuple):
    """Logits from the mover's view. Those by cell mean nothing where there is a stone."""

    policy: Tensor
    value: Tensor
    action_values: Tensor
    outlook: Tensor
    optimistic_policy: Tensor
    # How far the win rate is expected to be from its target.
    error: Tensor


class Groups:
    """The groups of stones in a batch, from a number for each cell that is 0 where it is empty."""

    def __init__(self, numbers: Tensor) -> None:
        self.stones = numbers.flatten().nonzero()[:, 0]
        boards = self.stones // numbers[0].numel()
        distinct, group = (numbers.flatten()[self.stones] + (boards << 16)).unique(
            return_inverse=True
        )
        self.count = len(distinct)
        self.group = group[:, None].expand(-1, GROUP_CHANNELS)

    def share_maxima(self, cells: Tensor) -> Tensor:
        flat = cells.flatten(0, 2)
        stones = flat.index_select(0, self.stones)
        own = stones[:, :GROUP_CHANNELS].float()
        maxima = own.new_zeros(self.count, GROUP_CHANNELS).scatter_reduce(
            0, self.group, own, "amax"
        )
        shared = maxima.gather(0, self.group).to(cells.dtype)
        stones = torch.cat([shared, stones[:, GROUP_CHANNELS:]], 1)
        return flat.index_copy(0, self.stones, stones).view_as(cells)


def pool_board(cells: Tensor) -> Tensor:
    """Each channel's mean, and then its maximum."""
    maxima = functional.adaptive_max_pool2d(cells.permute(0, 3, 1, 2), 1).flatten(1)
    return torch.cat([cells.mean((1, 2)), maxima], 1)


class Block(nn.Module):
    """A residual block, which starts as the identity."""

    def __init__(self, channels: int, pools_board: bool) -> None:
        super().__init__()
        self.first = HexConvolution(channels, channels)
        self.second = HexConvolution(channels, channels)
        self.pool = nn.Linear(2 * channels, channels) if pools_board else None
        for layer in filter(None, [self.second, self.pool]):
            nn.init.zeros_(layer.weight)
            nn.init.zeros_(layer.bias)

    def forward(self, trunk: Tensor, groups: Groups) -> Tensor:
        hidden = groups.share_maxima(self.first(trunk))
        change: Tensor = self.second(hidden)
        if self.pool is not None:
            change = change + self.pool(pool_board(hidden.relu()))[:, None, None]
        return trunk + change


class Network(nn.Module):
    """Even blocks pool over chains; odd ones over bridged groups and over the whole board."""

    def __init__(self, channels: int, blocks: int) -> None:
        super().__init__()
        self.shape = channels, blocks
        self.stem = HexConvolution(PLANES, channels)
        self.blocks = nn.ModuleList(Block(channels, index % 2 == 1) for index in range(blocks))
        self.policy = nn.Linear(channels, 1, bias=False)
        self.advantage = nn.Linear(channels, 1)
        self.outlook = nn.Linear(channels, EngineNetwork.OUTLOOK_PLANES)
        self.value_hidden = nn.Linear(2 * channels, VALUE_UNITS)
        self.value = nn.Linear(VALUE_UNITS, 1)
        # What the optimistic policy adds to the plain one.
        self.hope = nn.Linear(channels, 1, bias=False)
        self.error_hidden = nn.Linear(2 * channels, ERROR_UNITS)
        self.error = nn.Linear(VALUE_UNITS + ERROR_UNITS, 1)
        for tensor in (*self.outlook.parameters(), self.hope.weight, self.error.weight):
            nn.init.zeros_(tensor)
        nn.init.constant_(self.error.bias, FIRST_ERROR)

    def forward(self, planes: Tensor, group_numbers: Tensor) -> Outputs:
        return self.evaluate(planes, [Groups(numbers) for numbers in group_numbers.unbind(-1)])

    def evaluate(self, planes: Tensor, groups: list[Groups]) -> Outputs:
        trunk = self.stem(planes / MAX_INPUT)
        for index, block in enumerate(self.blocks):
            trunk = block(trunk, groups[index % 2])
        return self.heads(trunk)

    def heads(self, trunk: Tensor) -> Outputs:
        with torch.autocast(trunk.device.type, enabled=False):
            cells = trunk.relu().float()
            pooled = pool_board(cells)
            hidden = self.value_hidden(pooled).relu()
            value = self.value(hidden)
            error = self.error(torch.cat([hidden, self.error_hidden(pooled).relu()], 1))
            advantages = self.advantage(cells).flatten(1)
            policy, outlook = self.policy(cells).flatten(1), self.outlook(cells).flatten(1, 2)
            hopeful = policy.detach() + self.hope(cells).flatten(1)
            return Outputs(policy, value[:, 0], value + advantages, outlook, hopeful, error[:, 0])

    def load(self, tensors: dict[str, Tensor]) -> None:
        """An optional layer that `tensors` lack stays as it is."""
        own = self.state_dict()
        optional = {name: own[name] for name in own if name.split(".")[0] in OPTIONAL_LAYERS}
        self.load_state_dict(optional | tensors)

    def grown(self, channels: int, blocks: int) -> "Network":
        """A wider or deeper network that computes the same function."""
        larger = Network(channels, blocks)
        old_channels, targets = self.shape[0], larger.state_dict()
        for name, source in self.state_dict().items():
            target = targets[name][: len(source)]
            if source.shape != target.shape:
                # Columns come in runs of one weight for each channel: a tap, or a kind of pooling.
                target = target.view(len(source), -1, channels).zero_()[..., :old_channels]
            target.copy_(source.view(target.shape))
        return larger
