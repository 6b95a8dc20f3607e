//! Model-checks the tree's allocation, expansion and statistics under every interleaving and memory
//! order. The real source files are compiled here against loom's atomics.

#![expect(dead_code, reason = "the models use only the parts that synchronise")]

#[path = "../src/search/arena.rs"]
mod arena;
#[path = "../src/search/network/node.rs"]
mod network_node;
#[path = "../src/search/node.rs"]
mod node;
#[path = "../src/search/playout/node.rs"]
mod playout_node;
#[path = "../src/search/status.rs"]
mod status;

mod sync {
    use std::sync::OnceLock;

    pub use loom::sync::atomic::{AtomicU16, AtomicU32, AtomicU64, AtomicUsize, Ordering};
    // Loom's atomics cannot be zeroed memory, so that derive is replaced by a harmless one.
    pub use std::fmt::Debug as Zeroable;

    /// `once_cell`'s racing box for two threads, with the same orderings, and an index for a pointer.
    pub struct OnceBox<T> {
        offers: [OnceLock<Box<T>>; 2],
        winner: AtomicUsize,
    }

    impl<T> OnceBox<T> {
        pub fn new() -> Self {
            Self { offers: Default::default(), winner: AtomicUsize::new(usize::MAX) }
        }

        pub fn get(&self) -> Option<&T> {
            self.offers.get(self.winner.load(Ordering::Acquire))?.get().map(Box::as_ref)
        }

        pub fn get_or_try_init<E>(
            &self,
            make: impl FnOnce() -> Result<Box<T>, E>,
        ) -> Result<&T, E> {
            if self.get().is_none() {
                let offer = make()?;
                let index = usize::from(self.offers[0].get().is_some());
                self.offers[index].get_or_init(|| offer);
                let (success, failure) = (Ordering::Release, Ordering::Acquire);
                self.winner.compare_exchange(usize::MAX, index, success, failure).ok();
            }
            Ok(self.get().unwrap())
        }
    }
}

mod memory {
    /// This system grants the first eight nodes, and refuses more.
    pub fn try_array<T: Default, const N: usize>(held: usize) -> Option<Box<[T; N]>> {
        (held + N <= 8).then(|| Box::new([(); N].map(|()| T::default())))
    }
}

mod knowledge {
    pub(crate) use super::playout;
}

/// A stand-in for the crate's private type.
mod playout {
    use toluene::board::Cell;

    #[derive(Clone, Copy)]
    pub struct Spot(pub u16);

    impl Spot {
        pub fn cell(self) -> Cell {
            Cell::new(self.0.into(), 0).unwrap()
        }
    }
}

use loom::sync::Arc;
use loom::thread;
use network_node::NetworkNode;
use node::{Node, Placement};
use playout::Spot;
use playout_node::{PlayoutNode, Score};
use status::AtomicStatus;
use toluene::board::{self, Color};

/// It has four nodes in each chunk.
type Arena = arena::Arena<PlayoutNode, 4>;
type Tree = (Arena, PlayoutNode);

fn shared_tree(capacity: usize) -> Arc<Tree> {
    Arc::new((Arena::new(capacity), PlayoutNode::default()))
}

/// Runs `work` on two threads, numbered 1 and 2.
fn race<S: 'static, T: 'static>(shared: &Arc<S>, work: fn(&S, u16) -> T) -> [T; 2] {
    let other = shared.clone();
    let second = thread::spawn(move || work(&other, 2));
    [work(shared, 1), second.join().unwrap()]
}

/// Builds and publishes two children marked with `mark`, if the claim is won.
fn try_expand((arena, node): &Tree, mark: u16, analysed: bool) -> bool {
    let status = node.status().load();
    let due = if analysed { !status.is_analysed() } else { status.block().is_none() };
    let claimed = due && node.status().claim(status);
    if claimed {
        let block = arena.allocate(2, 0).unwrap();
        arena.children(block).iter().for_each(|child| child.set_move(Spot(mark), mark));
        node.status().publish(block, analysed);
    }
    claimed
}

fn assert_whole_if_published((arena, node): &Tree) {
    if let Some(block) = node.status().load().block() {
        let marks: Vec<_> = arena.children(block).iter().map(|child| child.spot().0).collect();
        assert!(marks == [1, 1] || marks == [2, 2], "{marks:?}");
    }
}

/// Where the blocks start, if each of two threads asks for two blocks of this length.
fn starts<const LENGTH: usize>(tree: &Arc<Tree>) -> Vec<u32> {
    let blocks =
        race(tree, |(arena, _), _| [arena.allocate(LENGTH - 1, 1), arena.allocate(LENGTH, 0)]);
    let mut starts: Vec<_> = blocks.iter().flatten().flatten().map(|block| block.first).collect();
    starts.sort_unstable();
    starts
}

#[test]
fn racing_allocations_never_overlap_or_overrun() {
    loom::model(|| assert_eq!(starts::<2>(&shared_tree(5)), [0, 2]));
}

#[test]
fn no_block_spans_two_chunks_or_lies_in_one_that_was_refused() {
    loom::model(|| {
        let tree = shared_tree(100);
        assert_eq!(starts::<3>(&tree), [0, 4]);
        assert!(tree.0.was_refused() && tree.0.room() == 0);
    });
}

#[test]
fn threads_that_both_need_a_new_chunk_write_to_the_same_one() {
    loom::model(|| {
        let tree = shared_tree(4);
        let blocks = race(&tree, |(arena, _), mark| {
            let block = arena.allocate(1, 0).unwrap();
            arena.children(block)[0].set_move(Spot(mark), mark);
            block
        });
        assert_eq!(blocks.map(|block| tree.0.children(block)[0].prior()), [1, 2]);
    });
}

#[test]
fn one_thread_expands_and_the_other_sees_no_half_built_children() {
    loom::model(|| {
        let claimed = race(&shared_tree(2), |tree, mark| {
            let claimed = try_expand(tree, mark, false);
            assert_whole_if_published(tree);
            claimed
        });
        assert_ne!(claimed[0], claimed[1]);
    });
}

#[test]
fn an_analysed_block_is_never_replaced_by_a_plain_one() {
    loom::model(|| {
        let tree = shared_tree(4);
        let [_, analysed] = race(&tree, |tree, mark| {
            let claimed = try_expand(tree, mark, mark == 2);
            assert_whole_if_published(tree);
            claimed
        });
        assert_eq!(tree.1.status().load().is_analysed(), analysed);
    });
}

#[test]
fn a_proof_survives_a_racing_expansion() {
    loom::model(|| {
        let tree = shared_tree(2);
        race(&tree, |tree, mark| {
            if mark == 1 {
                try_expand(tree, mark, false);
            } else {
                tree.1.prove(Color::White);
                assert_whole_if_published(tree);
            }
        });
        assert_eq!(tree.1.winner(), Some(Color::White));
    });
}

#[test]
fn virtual_losses_are_all_taken_back() {
    loom::model(|| {
        let node = Arc::new(PlayoutNode::default());
        race(&node, |node, _| {
            node.add(4, 0);
            node.add(-1, 2);
        });
        assert_eq!(node.score(), Score { visits: 6, wins: 4 });
    });
}

#[test]
fn under_the_network_every_visit_counts_and_nothing_stays_pending() {
    loom::model(|| {
        let node = Arc::new(NetworkNode::default());
        race(&node, |node, mark| {
            node.add_pending();
            node.record(f32::from(mark) / 4.0);
            node.remove_pending();
        });
        assert_eq!((node.visits(), node.pending()), (2, 0));
        assert!([0.25, 0.5].contains(&node.win_rate()));
    });
}
