//! The convolution in Intel's AMX. One instruction multiplies a tap of a whole row of cells by its
//! weights for a group of channels.
//!
//! Tiles 0 to 2 hold sums, 3 to 5 weights, and 6 activations. Stable Rust has no intrinsics for
//! them and never uses them itself, so they keep their values from one `asm!` to the next.
//!
//! The tiles fill most of the signal stack that Rust gives a thread. Once it has used them, a stack
//! overflow ends the process without the usual message.

#![expect(unsafe_code, reason = "instructions that are chosen at run time")]

use std::arch::asm;
use std::arch::x86_64::{__cpuid_count, _xgetbv};
use std::sync::LazyLock;

use super::avx512::Avx512;
use super::{GROUP, Job, Quad};

const TILE_ROWS: usize = 16;
/// Both a quad and the sums of a group fill one row of a tile.
const ROW_BYTES: usize = 64;
const _: () = assert!(size_of::<Quad>() == ROW_BYTES && size_of::<[i32; GROUP]>() == ROW_BYTES);

/// Runs instructions that change tiles.
macro_rules! tile_asm {
    ($($arguments:tt)*) => {
        asm!(
            $($arguments)*,
            out("tmm0") _, out("tmm1") _, out("tmm2") _, out("tmm3") _,
            out("tmm4") _, out("tmm5") _, out("tmm6") _, out("tmm7") _,
            options(nostack, readonly),
        )
    };
}

/// A value exists only if this process may use these instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Amx(Avx512);

impl Amx {
    pub fn detect() -> Option<Self> {
        static FOUND: LazyLock<Option<Amx>> = LazyLock::new(|| {
            const TILES_AND_INT8: u32 = 0b11 << 24;
            const TILE_STATE: u64 = 0b11 << 17;
            let vectors = Avx512::detect()?;
            let present = __cpuid_count(7, 0).edx & TILES_AND_INT8 == TILES_AND_INT8;
            // SAFETY: every processor with AVX-512 has `xgetbv`.
            let saved_by_system = unsafe { _xgetbv(0) } & TILE_STATE == TILE_STATE;
            (present && saved_by_system && request_permission()).then_some(Amx(vectors))
        });
        *FOUND
    }

    #[inline]
    pub fn vectorise<T>(self, work: impl FnOnce() -> T) -> T {
        self.0.vectorise(work)
    }

    #[expect(clippy::unused_self, reason = "`self` is the evidence")]
    pub fn convolve(self, job: &Job<'_>, sums: &mut [[i32; GROUP]]) {
        let (width, groups) = (job.stride - 2, job.filter.groups);
        let strip = Strip::new(width, job.filter.inputs);
        // SAFETY: `detect` found AMX, and a strip fits the tiles.
        unsafe { tile_asm!("ldtilecfg [{}]", in(reg) &strip.tile_shapes()) };
        for (row, sums) in job.slots.chunks(width).zip(sums.chunks_mut(width * groups)) {
            debug_assert_eq!(usize::from(row[width - 1] - row[0]), width - 1);
            // The strips of a long row may overlap.
            for first in (0..width).step_by(strip.cells).map(|at| at.min(width - strip.cells)) {
                let (slot, sums) = (row[first], &mut sums[first * groups..]);
                for group in (0..groups).step_by(3) {
                    // SAFETY: the tiles have this strip's shapes, and these groups exist.
                    unsafe {
                        match groups - group {
                            1 => strip.convolve::<1>(job, slot, group, sums),
                            2 => strip.convolve::<2>(job, slot, group, sums),
                            _ => strip.convolve::<3>(job, slot, group, sums),
                        }
                    }
                }
            }
        }
        // SAFETY: `detect` found AMX. Released tiles cost nothing in a switch of threads.
        unsafe { tile_asm!("tilerelease") };
    }
}

/// Linux saves the tiles only of a process that asks it to.
#[cfg(target_os = "linux")]
fn request_permission() -> bool {
    use libc::{SYS_arch_prctl, c_long, syscall};
    const ARCH_REQ_XCOMP_PERM: c_long = 0x1023;
    const XFEATURE_XTILEDATA: c_long = 18;
    // SAFETY: the call takes no pointer.
    unsafe { syscall(SYS_arch_prctl, ARCH_REQ_XCOMP_PERM, XFEATURE_XTILEDATA) == 0 }
}

#[cfg(not(target_os = "linux"))]
fn request_permission() -> bool {
    cfg!(windows)
}

/// What one instruction covers: `depth` inputs of each of `cells` neighbours in a row.
#[derive(Clone, Copy)]
struct Strip {
    cells: usize,
    depth: usize,
}

/// The operand of `ldtilecfg`.
#[derive(Default)]
#[repr(C, align(64))]
struct TileShapes {
    palette: u8,
    zeros: [u8; 15],
    row_bytes: [u16; 16],
    rows: [u8; 16],
}

impl Strip {
    /// A row has the fewest strips, of equal length. The depth divides the inputs, so that no load
    /// passes the end of a tap.
    fn new(width: usize, inputs: usize) -> Self {
        let depths = (4..=ROW_BYTES).step_by(4).filter(|&depth| inputs.is_multiple_of(depth));
        Self { cells: width.div_ceil(width.div_ceil(TILE_ROWS)), depth: depths.fold(4, usize::max) }
    }

    fn tile_shapes(self) -> TileShapes {
        let mut shapes = TileShapes { palette: 1, ..TileShapes::default() };
        shapes.row_bytes[..6].fill(ROW_BYTES as u16);
        shapes.row_bytes[6] = self.depth as u16;
        shapes.rows[..7].fill(self.cells as u8);
        shapes.rows[3..6].fill((self.depth / 4) as u8);
        shapes
    }

    /// Computes `GROUPS` groups from `group` on, for the cells from `slot` on.
    ///
    /// # Safety
    /// The filter must have these groups, and the tiles this strip's shapes, made for its inputs.
    unsafe fn convolve<const GROUPS: usize>(
        self,
        job: &Job<'_>,
        slot: u16,
        group: usize,
        sums: &mut [[i32; GROUP]],
    ) {
        let (inputs, groups) = (job.filter.inputs, job.filter.groups);
        let window = job.window(slot, self.cells);
        let (sums, pitch) = (sums[group..self.cells * groups].as_mut_ptr(), groups * ROW_BYTES);
        let mut quad = group;
        // SAFETY: each cell's runs lie in `window`, and its sums in `sums`. `Filter::new` checked
        // that each four inputs have their quads.
        unsafe {
            tile_asm!("tilezero tmm0", "tilezero tmm1", "tilezero tmm2");
            for (start, length) in job.runs() {
                for offset in (start..start + length).step_by(self.depth) {
                    let taps = window.as_ptr().add(offset);
                    tile_asm!("tileloadd tmm6, [{} + {}]", in(reg) taps, in(reg) inputs);
                    let quads = job.filter.quads.as_ptr().add(quad);
                    multiply::<0>(quads, pitch);
                    if GROUPS > 1 {
                        multiply::<1>(quads.add(1), pitch);
                    }
                    if GROUPS > 2 {
                        multiply::<2>(quads.add(2), pitch);
                    }
                    quad += self.depth / 4 * groups;
                }
            }
            store::<0>(sums, pitch);
            if GROUPS > 1 {
                store::<1>(sums.add(1), pitch);
            }
            if GROUPS > 2 {
                store::<2>(sums.add(2), pitch);
            }
        }
    }
}

/// Adds the activations times these weights to a tile of sums.
///
/// # Safety
/// The tiles must have their shapes, and a quad must lie every `pitch` bytes for each of their rows.
unsafe fn multiply<const SUMS: u8>(quads: *const Quad, pitch: usize) {
    // SAFETY: the caller vouches for the tiles and the memory.
    unsafe {
        tile_asm!(
            "tileloadd tmm{weights}, [{quads} + {pitch}]",
            "tdpbusd tmm{sums}, tmm6, tmm{weights}",
            sums = const SUMS,
            weights = const SUMS + 3,
            quads = in(reg) quads,
            pitch = in(reg) pitch
        );
    }
}

/// # Safety
/// The tile must have its shape, and room must lie every `pitch` bytes for each of its rows.
unsafe fn store<const SUMS: u8>(to: *mut [i32; GROUP], pitch: usize) {
    // SAFETY: the caller vouches for the tile and the memory.
    unsafe {
        asm!("tilestored [{} + {}], tmm{}", in(reg) to, in(reg) pitch, const SUMS, options(nostack));
    }
}
