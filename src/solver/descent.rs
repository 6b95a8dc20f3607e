//! One depth-first proof-number search, which advances by a budget of nodes at a time.
//!
//! The path is kept in a vector, and not on the call stack. So a step can end anywhere and the next
//! one goes on from there, and the size of the steps does not change the search.
//!
//! Several descents from one root form a *team*, one for each thread. They share the nodes near the
//! root, which have had much work. The first node on a descent's path that has had little work is
//! its *job*, which no other descent enters. The others count that node as a *virtual* win or loss,
//! whichever looks likelier, and so turn to the work that would be needed next.

use super::Dfpn;
use super::entry::{Entry, Numbers, Side};
use super::node::{Child, Node};
use super::position::Position;
use crate::board::Cell;
use crate::knowledge::Proof;
use crate::stop::Stop;
use crate::workspace::Workspace;

/// Call [`Descent::step`] for as long as is wanted, and then [`Descent::finish`].
#[must_use = "a descent must be finished, or its team will wait for its job"]
pub struct Descent<'a> {
    dfpn: &'a Dfpn,
    root: Position,
    in_team: bool,
    path: Vec<PathNode>,
    /// The positions that this descent has analysed.
    work: u64,
    state: State,
    /// The root's entry, once the search has left it.
    result: Option<Entry>,
    /// Memory that is reused from node to node.
    spare_windows: Vec<Vec<Child>>,
    scored: Vec<(Cell, f32)>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    New,
    Searching,
    /// The search was stopped. It only climbs back to the root, and stores each node on the way.
    Ending,
}

/// A node on the path.
struct PathNode {
    node: Node,
    /// The search leaves the node when either of its numbers reaches its threshold.
    thresholds: Numbers,
    sharing: Sharing,
    /// How much of the descent's work has been accounted for in the node's entry.
    counted: u64,
    /// The index in the window of the child that is being searched.
    chosen: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Sharing {
    /// The rest of the team may be working below the node.
    Shared,
    /// The node is this descent's job.
    Job,
    /// The node is below the job, or there is no team.
    Private,
}

impl<'a> Descent<'a> {
    pub fn alone(dfpn: &'a Dfpn, root: Position) -> Self {
        let (path, spare_windows, scored) = Default::default();
        let (in_team, state, result) = (false, State::New, None);
        Self { dfpn, root, in_team, path, work: 0, state, result, spare_windows, scored }
    }

    /// One of several descents from the same root. It should be finished after [`Dfpn::job_size`]
    /// positions, and another started.
    pub fn in_team(dfpn: &'a Dfpn, root: Position) -> Self {
        Self { in_team: true, ..Self::alone(dfpn, root) }
    }

    /// The positions that it has analysed.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Whether further steps would do nothing. That is so once the root is solved, `stop` has ended
    /// the search, or the rest of the team holds every useful job.
    pub fn is_over(&self) -> bool {
        self.state != State::New && self.path.is_empty()
    }

    /// Analyses at most `budget` more positions. A root that is new is analysed in any case.
    pub fn step(&mut self, workspace: &mut Workspace, budget: u64, stop: &dyn Stop) {
        let limit = self.work.saturating_add(budget);
        if self.state == State::New {
            self.state = State::Searching;
            let (root, known) = (self.root, self.dfpn.recall(&self.root));
            self.enter(&root, known, Numbers::UNBOUNDED, self.in_team, workspace, stop);
        }
        while let Some(numbers) = self.refresh() {
            let last = self.path.last_mut().expect("a node was refreshed");
            if !numbers.are_below(last.thresholds) || self.state == State::Ending {
                self.leave(numbers);
            } else if stop.should_stop() {
                self.state = State::Ending;
                self.leave(numbers);
            } else if self.work >= limit {
                return;
            } else {
                let (index, thresholds) =
                    last.node.choose(last.thresholds, self.dfpn.params.epsilon);
                last.chosen = index;
                let Child { position, entry, .. } = last.node.window[index];
                let in_team = last.sharing == Sharing::Shared;
                self.enter(&position, entry, thresholds, in_team, workspace, stop);
            }
        }
    }

    /// Leaves all that was learned in the table, and returns the root's proof if there is one.
    pub fn finish(self) -> Option<Proof> {
        let root = self.root;
        root.proof(&self.into_entry()?)
    }

    pub(super) fn into_entry(mut self) -> Option<Entry> {
        while let Some(numbers) = self.refresh() {
            self.leave(numbers);
        }
        self.result
    }

    /// Puts a position on the path. If the position is solved, is past its thresholds or is another
    /// descent's job, this only reports its numbers to the parent.
    ///
    /// `known` is the parent's copy of the entry. It keeps the search going when the table has
    /// evicted the position.
    fn enter(
        &mut self,
        position: &Position,
        known: Option<Entry>,
        thresholds: Numbers,
        in_team: bool,
        workspace: &mut Workspace,
        stop: &dyn Stop,
    ) {
        let dfpn = self.dfpn;
        let Some(sharing) = self.take_share(position, known, in_team) else {
            let numbers = known.map_or(Numbers::UNSEEN, |entry| entry.numbers);
            let likelier =
                if numbers.proof < numbers.disproof { Side::Mover } else { Side::Opponent };
            return self.tell_parent(known, Numbers::won_by(likelier));
        };
        let entry = known.filter(Entry::is_solved).or_else(|| dfpn.table.get(position)).or(known);
        match entry.or_else(|| self.create(position, workspace, stop)) {
            Some(mut entry) if entry.numbers.are_below(thresholds) => {
                dfpn.apply_lemmas(position, &mut entry);
                let window = self.spare_windows.pop().unwrap_or_default();
                let node = Node { position: *position, entry, window };
                self.path.push(PathNode {
                    node,
                    thresholds,
                    sharing,
                    counted: self.work,
                    chosen: 0,
                });
            }
            entry => {
                self.give_up_share(position, sharing);
                self.tell_parent(entry, entry.map_or(Numbers::UNSEEN, |entry| entry.numbers));
            }
        }
    }

    /// Brings the last node of the path up to date, in the table too, and returns its virtual
    /// numbers. None if the path is empty.
    fn refresh(&mut self) -> Option<Numbers> {
        let PathNode { node, counted, .. } = self.path.last_mut()?;
        node.refresh(self.dfpn);
        self.dfpn.table.update(&node.position, &mut node.entry, self.work - *counted);
        *counted = self.work;
        Some(node.virtual_numbers())
    }

    fn leave(&mut self, virtual_numbers: Numbers) {
        let PathNode { node, sharing, .. } = self.path.pop().expect("the search is at a node");
        let Node { position, entry, mut window } = node;
        self.dfpn.save(&position, &entry);
        self.dfpn.learn(&position, &entry);
        self.give_up_share(&position, sharing);
        window.clear();
        self.spare_windows.push(window);
        self.tell_parent(Some(entry), virtual_numbers);
    }

    fn tell_parent(&mut self, entry: Option<Entry>, virtual_numbers: Numbers) {
        match self.path.last_mut() {
            Some(parent) => {
                let child = &mut parent.node.window[parent.chosen];
                (child.entry, child.virtual_numbers) = (entry, virtual_numbers);
            }
            None => self.result = entry,
        }
    }

    /// Decides whether the position is shared, private or this descent's new job, and registers a
    /// job. Returns None if it is the job of another descent.
    fn take_share(
        &self,
        position: &Position,
        known: Option<Entry>,
        in_team: bool,
    ) -> Option<Sharing> {
        if !in_team {
            return Some(Sharing::Private);
        } else if known.is_some_and(|entry| entry.work >= self.dfpn.job_size()) {
            return Some(Sharing::Shared);
        }
        let mut jobs = self.dfpn.jobs.lock();
        (!jobs.contains(&position.key)).then(|| {
            jobs.push(position.key);
            Sharing::Job
        })
    }

    fn give_up_share(&self, position: &Position, sharing: Sharing) {
        if sharing == Sharing::Job {
            self.dfpn.jobs.lock().retain(|&key| key != position.key);
        }
    }

    /// The first entry of a position that the table lacks. None if `stop` ended its analysis.
    fn create(
        &mut self,
        position: &Position,
        workspace: &mut Workspace,
        stop: &dyn Stop,
    ) -> Option<Entry> {
        let dfpn = self.dfpn;
        let mut entry = dfpn.stored(position).unwrap_or_else(|| dfpn.entry_by_lemmas(position));
        if !entry.is_solved() {
            let Some(analysed) = dfpn.analyze(position, &entry, workspace, &mut self.scored, stop)
            else {
                self.state = State::Ending;
                return None;
            };
            self.work += 1;
            entry = analysed;
        }
        dfpn.table.update(position, &mut entry, 0);
        Some(entry)
    }
}
