"""Triton kernels for boards of any sizes, whose cells lie one after another in one tensor.

`starts` gives each board's first cell, and then the number of cells. A cell's *link* holds its
board from bit 16, the board's width from bit 8, and below that a bit for each tap on the board.
"""

import triton
import triton.language as tl
from triton.language import constexpr, tensor

from ... import Network
from ..._native import TAPS as TAP_COUNT

TAPS, PLANES = constexpr(TAP_COUNT), constexpr(Network.PLANES)
SHARED = constexpr(Network.GROUP_CHANNELS)
# Triton's tiles have sides that are powers of two.
PADDED_PLANES = constexpr(triton.next_power_of_2(Network.PLANES))
# This exceeds both a board's cells and the numbers of its groups.
PLACES = constexpr(triton.next_power_of_2((Network.MAX_SIDE + 2) ** 2))


@triton.jit
def neighbour(cell: tensor, link: tensor, tap: tensor) -> tuple[tensor, tensor]:
    """The cell under a tap, and whether it is on the board."""
    step = ((tap + 1) // 3 - 1) * (link >> 8 & 255) + (tap + 1) % 3 - 1
    return cell + step, (link >> tap & 1) != 0


@triton.jit
def ranked(values: tensor, cell: tensor) -> tensor:
    """Rectified halves as integers in the same order, with their cell in the bits left over."""
    return tl.where(values > 0, values.to(tl.float32).to(tl.int32, bitcast=True), 0) | cell


@triton.jit
def value_of(rank: tensor) -> tensor:
    return (rank & -PLACES).to(tl.float32, bitcast=True)


@triton.jit
def lay_out(starts: tensor, widths: tensor, planes: tensor, links: tensor, inputs: tensor) -> None:
    """Writes one board's links, and its planes as halves."""
    board, cell = tl.program_id(0), tl.arange(0, PLACES)
    start = tl.load(starts + board)
    area, width = tl.load(starts + board + 1) - start, tl.load(widths + board)
    if area == 0:
        return
    link = tl.zeros_like(cell) + (board << 16 | width << 8)
    for tap in tl.static_range(TAPS):
        row, column = cell // width + (tap + 1) // 3 - 1, cell % width + (tap + 1) % 3 - 1
        is_inside = (row >= 0) & (row * width < area) & (column >= 0) & (column < width)
        link |= is_inside.to(tl.int32) << tap
    tl.store(links + start + cell, link, cell < area)
    plane, at, is_cell = tl.arange(0, PADDED_PLANES), (start + cell)[:, None], cell[:, None] < area
    values = tl.load(planes + at * PLANES + plane, is_cell & (plane < PLANES), 0)
    tl.store(inputs + at * PADDED_PLANES + plane, values.to(tl.float16), is_cell)


@triton.jit
def convolve(
    count: tensor,
    links: tensor,
    inputs: tensor,
    weights: tensor,
    outputs: tensor,
    biases: tensor | None,
    gate: tensor | None,
    residual: tensor | None,
    bias_stride: constexpr,
    backwards: constexpr,
    input_channels: constexpr,
    output_channels: constexpr,
    rows: constexpr,
    columns: constexpr,
    depth: constexpr,
) -> None:
    """Rectifies and convolves; or `backwards`, takes gradients the other way through the weights.

    Then it adds each board's `biases`, keeps what is positive in `gate`, and adds `residual`.
    """
    cells, first = tl.load(count), tl.program_id(0) * rows
    if first >= cells:
        return
    cell = first + tl.arange(0, rows)
    output = (tl.program_id(1) * columns + tl.arange(0, columns))[None, :]
    link = tl.load(links + cell, cell < cells, 0)
    sums = tl.zeros((rows, columns), tl.float32)
    for step in range(TAPS * input_channels // depth):
        tap = step // (input_channels // depth)
        channel = step % (input_channels // depth) * depth + tl.arange(0, depth)
        source, exists = neighbour(cell, link, tap)
        values = tl.load(inputs + source[:, None] * input_channels + channel, exists[:, None], 0)
        if backwards:
            place = (channel[:, None] * TAPS + TAPS - 1 - tap) * output_channels + output
        else:
            place = (output * TAPS + tap) * input_channels + channel[:, None]
            values = tl.maximum(values, 0).to(tl.float16)
        sums = tl.dot(values, tl.load(weights + place, output < output_channels, 0), sums)
    at = cell[:, None] * output_channels + output
    is_kept = (cell[:, None] < cells) & (output < output_channels)
    if biases is not None:
        if bias_stride == 0:
            sums += tl.load(biases + output, output < output_channels, 0)
        else:
            sums += tl.load(biases + (link >> 16)[:, None] * bias_stride + output, is_kept, 0)
    if gate is not None:
        sums = tl.where(tl.load(gate + at, is_kept, 0) > 0, sums, 0)
    if residual is not None:
        sums += tl.load(residual + at, is_kept, 0)
    tl.store(outputs + at, sums.to(tl.float16), is_kept)


@triton.jit
def add_weight_gradients(
    count: tensor,
    links: tensor,
    inputs: tensor,
    by_output: tensor,
    by_weight: tensor,
    scale: constexpr,
    input_channels: constexpr,
    used_channels: constexpr,
    output_channels: constexpr,
    rows: constexpr,
    input_tile: constexpr,
    output_tile: constexpr,
) -> None:
    """Adds what every so many rows of cells give to one tile of one tap's weights."""
    tap, tile, tiles = tl.program_id(0), tl.program_id(2), tl.cdiv(output_channels, output_tile)
    channel = (tile // tiles * input_tile + tl.arange(0, input_tile))[:, None]
    output = (tile % tiles * output_tile + tl.arange(0, output_tile))[None, :]
    cells, sums = tl.load(count), tl.zeros((input_tile, output_tile), tl.float32)
    for first in range(tl.program_id(1) * rows, cells, tl.num_programs(1) * rows):
        cell = first + tl.arange(0, rows)
        source, exists = neighbour(cell, tl.load(links + cell, cell < cells, 0), tap)
        is_input = exists[None, :] & (channel < input_channels)
        values = tl.load(inputs + source[None, :] * input_channels + channel, is_input, 0)
        is_output = (cell[:, None] < cells) & (output < output_channels)
        gradients = tl.load(by_output + cell[:, None] * output_channels + output, is_output, 0)
        sums = tl.dot(tl.maximum(values, 0).to(tl.float16), gradients, sums)
    place = (output * TAPS + tap) * used_channels + channel
    is_weight = (channel < used_channels) & (output < output_channels)
    tl.atomic_add(by_weight + place, sums * scale, is_weight, sem="relaxed")


@triton.jit
def share_maxima(
    starts: tensor,
    groups: tensor,
    hidden: tensor,
    scratch: tensor,
    is_source: tensor | None,
    kind: constexpr,
    channels: constexpr,
    backwards: constexpr,
) -> None:
    """Gives one board's stones their group's maxima, and notes in `is_source` whose those were.

    Backwards, `hidden` holds gradients, and each group's sum goes to that stone.
    """
    board, cell = tl.program_id(0), tl.arange(0, PLACES)[:, None]
    start, channel = tl.load(starts + board), tl.arange(0, SHARED)[None, :]
    area = tl.load(starts + board + 1) - start
    if area == 0:
        return
    group = tl.load(groups + (start + cell) * 2 + kind, cell < area, 0).to(tl.int32)
    is_stone = (group > 0) & (channel >= 0)
    own, note = hidden + (start + cell) * channels + channel, (start + cell) * SHARED + channel
    common = scratch + (board * PLACES + group) * SHARED + channel
    values = tl.load(own, is_stone, 0)
    tl.store(common, 0, is_stone)
    tl.debug_barrier()
    if backwards:
        tl.atomic_add(common, values.to(tl.float32), is_stone & (values != 0), sem="relaxed")
        tl.debug_barrier()
        found = tl.load(common, is_stone, 0, volatile=True)
        shared = tl.where(tl.load(is_source + note, is_stone, 0) != 0, found, 0)
    else:
        tl.atomic_max(common, ranked(values, cell), is_stone & (values > 0), sem="relaxed")
        tl.debug_barrier()
        found = tl.load(common, is_stone, 0, volatile=True)
        shared = value_of(found)
        if is_source is not None:
            tl.store(is_source + note, ((found & PLACES - 1) == cell).to(tl.int8), is_stone)
    tl.store(own, shared.to(tl.float16), is_stone)


@triton.jit
def pool_board(
    starts: tensor,
    hidden: tensor,
    pooled: tensor,
    sources: tensor | None,
    channels: constexpr,
    rows: constexpr,
    columns: constexpr,
) -> None:
    """Writes one board's rectified means and maxima, and in `sources` the cells of the maxima."""
    board, channel = tl.program_id(0), tl.arange(0, columns)
    start, is_channel = tl.load(starts + board), channel < channels
    area = tl.load(starts + board + 1) - start
    sums, ranks = tl.zeros((rows, columns), tl.float32), tl.zeros((rows, columns), tl.int32)
    for first in range(0, area, rows):
        cell = (first + tl.arange(0, rows))[:, None]
        values = tl.load(
            hidden + (start + cell) * channels + channel, (cell < area) & is_channel, 0
        )
        sums += tl.maximum(values, 0)
        ranks = tl.maximum(ranks, tl.where(cell < area, ranked(values, cell), 0))
    highest, at = tl.max(ranks, 0), board * 2 * channels + channel
    tl.store(pooled + at, tl.sum(sums, 0) / tl.maximum(area, 1), is_channel)
    tl.store(pooled + at + channels, value_of(highest), is_channel)
    if sources is not None:
        tl.store(sources + board * channels + channel, highest & PLACES - 1, is_channel)
