//! The convolution in AVX-512 VNNI. A tile of cells and channels stays in registers while the
//! weights stream past.
//!
//! The multipliers are the limit, so two cells side by side share products, as in Karatsuba's method.
//! Take a couple of taps with the weights `a` and `b`, over the inputs `x`, `y` and `z`:
//!
//! ```text
//! the left cell:   a x + b y = a (x + y) - (a - b) y
//! the right cell:  a y + b z = b (y + z) + (a - b) y
//! ```
//!
//! Seven taps hold three couples, so a pair of cells takes 11 products in place of 14.

#![expect(unsafe_code, reason = "instructions that are chosen at run time")]

use std::arch::x86_64::{
    _mm512_dpbusd_epi32, _mm512_set1_epi32, _mm512_setzero_si512, _mm512_sub_epi32,
};
use std::array::from_fn;

use bytemuck::{cast, cast_slice, pod_collect_to_vec};

use super::{COUPLES, Filter, GROUP, Job, Quad, TAPS};

/// The tap that is in no couple.
const SINGLE: usize = 4;

/// A value exists only if the processor has these instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("popcnt");
        found.then_some(Self(()))
    }

    #[inline]
    #[expect(clippy::unused_self, reason = "`self` is the evidence")]
    pub fn vectorise<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512bw,avx512vl,popcnt")]
        fn run<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `detect` found these features.
        unsafe { run(work) }
    }

    pub fn convolve(self, job: &Job<'_>, scratch: &mut Scratch, sums: &mut [[i32; GROUP]]) {
        let (Job { filter, activations, slots, stride }, Scratch { joint, cells }) =
            (*job, scratch);
        let places = [0, 1, stride - 1, stride, stride + 1, 2 * stride - 1, 2 * stride];
        let places = places.map(|slot| slot * filter.inputs);
        let target = |cell: usize| Target {
            inputs: (usize::from(slots[cell]) - stride) * filter.inputs,
            sums: cell * filter.groups,
        };
        let plain = |tap: usize| (filter.tap(tap), &activations[places[tap]..]);
        cells.clear();
        let Some(differences) = filter.differences.get_or_init(|| differences(filter)) else {
            cells.extend((0..slots.len()).map(target));
            return self.run(Pass::Fresh, filter, cells, &from_fn::<_, TAPS, _>(plain), sums);
        };

        let width = stride - 2;
        let rows = (0..slots.len()).step_by(width);
        for row in rows.clone() {
            cells.extend((0..width / 2).map(|pair| target(row + 2 * pair)));
        }
        let pairs = cells.len();
        // The last cell of an odd row is a left one with none to its right.
        cells.extend(rows.filter(|_| width % 2 == 1).map(|row| target(row + width - 1)));
        let next = &activations[filter.inputs..];
        joint.resize(next.len(), 0);
        self.vectorise(|| {
            for ((joint, own), next) in joint.iter_mut().zip(activations).zip(next) {
                *joint = own + next;
            }
        });

        let length = filter.tap(0).len();
        let shared: [_; 3] = from_fn(|couple| {
            (&differences[couple * length..][..length], &activations[places[COUPLES[couple] + 1]..])
        });
        let own = |side: usize| {
            let [a, b, c] =
                COUPLES.map(|tap| (filter.tap(tap + side), &joint[places[tap + side]..]));
            [a, b, c, (filter.tap(SINGLE), &activations[places[SINGLE] + side * filter.inputs..])]
        };
        self.run(Pass::Fresh, filter, cells, &shared, sums);
        self.run(Pass::Right, filter, &cells[..pairs], &own(1), sums);
        self.run(Pass::Left, filter, cells, &own(0), sums);
    }

    #[expect(clippy::unused_self, reason = "`self` is the evidence")]
    fn run(
        self,
        pass: Pass,
        filter: &Filter,
        cells: &[Target],
        terms: &[Term<'_>],
        sums: &mut [[i32; GROUP]],
    ) {
        let mut group = 0;
        while group < filter.groups {
            // SAFETY: `detect` found AVX-512 with VNNI.
            group += unsafe {
                match filter.groups - group {
                    1 => tiles::<8, 1>(pass, filter, cells, terms, group, sums),
                    2 => tiles::<8, 2>(pass, filter, cells, terms, group, sums),
                    3 | 6 => tiles::<8, 3>(pass, filter, cells, terms, group, sums),
                    5 => tiles::<5, 5>(pass, filter, cells, terms, group, sums),
                    _ => tiles::<6, 4>(pass, filter, cells, terms, group, sums),
                }
            };
        }
    }
}

/// Memory that is reused from one convolution to the next.
#[derive(Default)]
pub struct Scratch {
    /// Each activation plus that of the next slot. Two of seven bits fit in a byte.
    joint: Vec<u8>,
    cells: Vec<Target>,
}

/// A cell whose sums are wanted.
#[derive(Clone, Copy)]
struct Target {
    /// Where the inputs of its first tap start.
    inputs: usize,
    /// Where its groups start.
    sums: usize,
}

/// One tap's weights, and the activations from where a cell's first tap would find its own.
type Term<'a> = (&'a [Quad], &'a [u8]);

/// What a pass adds its terms to, and where it puts them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// Nothing; in the cell.
    Fresh,
    /// The cell's sums; in the cell to its right.
    Right,
    /// The negative of the cell's sums; in their place.
    Left,
}

/// `a - b` for each couple of taps, laid out as a filter's quads, if all of them fit in a byte.
fn differences(filter: &Filter) -> Option<Vec<Quad>> {
    let bytes = |tap| cast_slice::<_, i8>(filter.tap(tap));
    let weights = COUPLES.iter().flat_map(|&tap| bytes(tap).iter().zip(bytes(tap + 1)));
    let differences: Option<Vec<_>> = weights.map(|(a, &b)| a.checked_sub(b)).collect();
    Some(pod_collect_to_vec(&differences?))
}

/// Computes `GROUPS` groups from `group` on, and returns that count.
#[target_feature(enable = "avx512vnni")]
fn tiles<const CELLS: usize, const GROUPS: usize>(
    pass: Pass,
    filter: &Filter,
    cells: &[Target],
    terms: &[Term<'_>],
    group: usize,
    sums: &mut [[i32; GROUP]],
) -> usize {
    let Filter { inputs, groups, .. } = *filter;
    let end = cells.iter().map(|cell| cell.inputs + inputs).fold(0, usize::max);
    assert!(group + GROUPS <= groups);
    for (weights, activations) in terms {
        assert!(weights.len() == inputs / 4 * groups && end <= activations.len());
    }
    let shift = group + if pass == Pass::Right { groups } else { 0 };
    let (whole, rest) = cells.as_chunks::<CELLS>();
    // The last tile repeats its last cell.
    let last = rest.last().map(|&last| from_fn(|cell| *rest.get(cell).unwrap_or(&last)));
    for cells in whole.iter().chain(&last) {
        let mut tile = [[_mm512_setzero_si512(); GROUPS]; CELLS];
        if pass != Pass::Fresh {
            for cell in 0..CELLS {
                let start = &sums[cells[cell].sums + group..][..GROUPS];
                for index in 0..GROUPS {
                    tile[cell][index] = match pass {
                        Pass::Left => _mm512_sub_epi32(tile[cell][index], cast(start[index])),
                        _ => cast(start[index]),
                    };
                }
            }
        }
        for (weights, activations) in terms {
            for offset in 0..inputs / 4 {
                let first = offset * groups + group;
                // SAFETY: each four inputs have a quad for every group, as asserted.
                let quads = unsafe { weights.get_unchecked(first..first + GROUPS) };
                for cell in 0..CELLS {
                    let place = activations.as_ptr().wrapping_add(cells[cell].inputs + 4 * offset);
                    // SAFETY: every cell's inputs lie before `end`.
                    let four = _mm512_set1_epi32(cast(unsafe { place.cast::<[u8; 4]>().read() }));
                    for index in 0..GROUPS {
                        tile[cell][index] =
                            _mm512_dpbusd_epi32(tile[cell][index], four, cast(quads[index]));
                    }
                }
            }
        }
        for cell in 0..CELLS {
            let sums = &mut sums[cells[cell].sums + shift..][..GROUPS];
            for index in 0..GROUPS {
                sums[index] = cast(tile[cell][index]);
            }
        }
    }
    GROUPS
}

#[cfg(test)]
mod tests {
    use super::differences;
    use crate::net::Network;

    #[test]
    fn every_block_of_a_network_can_share_its_products() {
        for block in &Network::builtin().0.blocks {
            assert!(differences(&block.first.filter).is_some());
            assert!(differences(&block.second.filter).is_some());
        }
    }
}
