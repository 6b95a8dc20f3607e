//! The steps derived so far, and their text.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::{self, Write};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::local::{End, Holding, View};
use crate::board::{Cell, CellSet, Color};

/// The index of a step.
pub type Id = u32;

/// A claim that the winner, moving second, joins the `ends` with this holding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    pub ends: [End; 2],
    pub holding: Holding,
}

/// A link that wins once the winner has played `key`.
#[derive(Clone, Copy)]
pub struct Threat {
    pub key: Cell,
    pub link: Id,
}

#[derive(Clone, Copy, Debug)]
enum Rule {
    Join,
    Or,
    Capture,
    Concede,
    Turn,
}

/// One word after a rule's name.
#[derive(Clone, Copy)]
enum Word {
    Step(Id),
    Threat(Cell, Id),
    Cell(Cell),
}

struct Step {
    link: Link,
    rule: Rule,
    words: Box<[Word]>,
}

/// Each method applies the rule of its name. It returns None if the rule does not apply.
pub struct Steps {
    pub view: View,
    all: Vec<Step>,
    /// By the hash of the link, so that no link is derived twice.
    known: HashMap<u64, Id>,
}

impl Steps {
    pub fn new(view: View) -> Self {
        Self { view, all: Vec::new(), known: HashMap::new() }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn link(&self, id: Id) -> Link {
        self.all[id as usize].link
    }

    pub fn holding(&self, id: Id) -> Holding {
        self.link(id).holding
    }

    /// The caller sees to it that the `parts` and the `stones` lead from one end to the other.
    pub fn join(&mut self, ends: [End; 2], parts: &[Id], stones: CellSet) -> Option<Id> {
        let implied = parts.iter().map(|&part| self.holding(part).stones);
        let implied = implied.fold(ends[0].cell() | ends[1].cell(), |all, stones| all | stones);
        let mut holding = Holding { stones: stones | implied, carrier: CellSet::EMPTY };
        for &part in parts {
            let carrier = self.holding(part).carrier - holding.stones;
            holding.carrier |= Some(carrier).filter(|it| !it.intersects(holding.carrier))?;
        }
        let words = parts.iter().copied().map(Word::Step).chain(cell_words(stones - implied));
        Some(self.add(Link { ends, holding }, Rule::Join, words))
    }

    /// The same link with more stones.
    pub fn with(&mut self, id: Id, stones: CellSet) -> Id {
        if stones.is_subset(self.holding(id).stones) {
            return id;
        }
        self.join(self.link(id).ends, &[id], stones).expect("one part shares no cell")
    }

    /// The empty cells that `threat` needs, if the winner has `stones`.
    pub fn needs(&self, threat: Threat, stones: CellSet) -> CellSet {
        (self.holding(threat.link).carrier | threat.key.into()) - stones
    }

    pub fn or(&mut self, threats: &[Threat], stones: CellSet) -> Option<Id> {
        let ends = self.link(threats.first()?.link).ends;
        let implied = threats.iter().map(|it| self.holding(it.link).stones - it.key.into());
        let implied = implied.fold(CellSet::EMPTY, |all, stones| all | stones);
        let needs = || threats.iter().map(|&threat| self.needs(threat, stones | implied));
        let carrier = needs().fold(CellSet::EMPTY, |all, cells| all | cells);
        if !needs().fold(carrier, |common, cells| common & cells).is_empty() {
            return None;
        }
        let words = threats.iter().map(|it| Word::Threat(it.key, it.link));
        let link = Link { ends, holding: Holding { stones: stones | implied, carrier } };
        Some(self.add(link, Rule::Or, words.chain(cell_words(stones - implied))))
    }

    /// Adds as few of the `spare` stones as it can find, if the capture needs them.
    pub fn capture(&mut self, id: Id, cells: CellSet, spare: CellSet) -> Option<Id> {
        let id = self.supported(id, cells, spare, View::captures)?;
        let Link { ends, holding: Holding { stones, carrier } } = self.link(id);
        let holding = Holding { stones: stones - cells, carrier: carrier | cells };
        let words = [Word::Step(id)].into_iter().chain(cell_words(cells));
        Some(self.add(Link { ends, holding }, Rule::Capture, words))
    }

    /// It takes `spare` stones as [`Steps::capture`] does.
    pub fn concede(&mut self, id: Id, cells: CellSet, spare: CellSet) -> Option<Id> {
        let id = self.supported(id, cells, spare, View::can_spare)?;
        let Link { ends, holding: Holding { stones, carrier } } = self.link(id);
        let holding = Holding { stones: stones - cells, carrier: carrier - cells };
        let words = [Word::Step(id)].into_iter().chain(cell_words(cells));
        Some(self.add(Link { ends, holding }, Rule::Concede, words))
    }

    pub fn turn(&mut self, id: Id) -> Id {
        let (Link { ends, holding }, size) = (self.link(id), self.view.size);
        let ends = ends.map(|end| match end {
            End::Edge(edge) => End::Edge(1 - edge),
            End::Cell(cell) => End::Cell(size.rotate(cell)),
        });
        let [stones, carrier] = [holding.stones, holding.carrier].map(|it| size.rotate_set(it));
        self.add(Link { ends, holding: Holding { stones, carrier } }, Rule::Turn, [Word::Step(id)])
    }

    /// The link with enough of the `spare` stones, nearest first, that `holds` for `cells`.
    fn supported(
        &mut self,
        id: Id,
        cells: CellSet,
        spare: CellSet,
        holds: fn(&View, CellSet, Holding) -> bool,
    ) -> Option<Id> {
        let (Link { ends, holding }, view) = (self.link(id), self.view);
        let is_enough = |&extra: &CellSet| {
            let with = Holding { stones: holding.stones | extra, carrier: holding.carrier - extra };
            holds(&view, cells, with)
        };
        if cells.intersects(ends[0].cell() | ends[1].cell()) {
            return None;
        } else if is_enough(&CellSet::EMPTY) {
            return Some(id);
        }
        let (spare, near) = (spare - cells, cells.grown(view.cells));
        if spare.is_empty() || !is_enough(&spare) {
            return None;
        }
        let groups = near.grown(spare).flooded(spare | holding.stones) & spare;
        let extra = [near & spare, near.grown(spare), groups].into_iter().find(is_enough);
        let extra = extra.unwrap_or(spare);
        Some(self.with(id, extra))
    }

    fn add(&mut self, mut link: Link, rule: Rule, words: impl IntoIterator<Item = Word>) -> Id {
        link.ends.sort_unstable();
        let id = self.all.len() as Id;
        match self.known.entry(BuildHasherDefault::<DefaultHasher>::new().hash_one(link)) {
            Entry::Occupied(known) if self.all[*known.get() as usize].link == link => {
                return *known.get();
            }
            entry => drop(entry.insert_entry(id)),
        }
        self.all.push(Step { link, rule, words: words.into_iter().collect() });
        id
    }

    /// Writes the steps that `last` rests on, numbered afresh, and their count before them.
    pub fn write(&self, last: Id, text: &mut String) -> fmt::Result {
        let steps = &self.all[..=last as usize];
        let mut is_used = vec![false; steps.len()];
        is_used[last as usize] = true;
        for (id, step) in steps.iter().enumerate().rev() {
            for word in &step.words {
                if let Word::Step(premise) | Word::Threat(_, premise) = *word {
                    is_used[premise as usize] |= is_used[id];
                }
            }
        }
        let count = |count: &mut Id, &is_used: &bool| {
            *count += Id::from(is_used);
            Some(*count)
        };
        let numbers: Vec<_> = is_used.iter().scan(0, count).collect();
        writeln!(text, "steps {}", numbers[last as usize])?;
        let mut used = steps.iter().zip(&numbers).zip(is_used).filter(|(_, is_used)| *is_used);
        used.try_for_each(|((step, number), _)| {
            write!(text, "{number} ")?;
            self.write_step(step, &numbers, text)
        })
    }

    fn write_step(&self, step: &Step, numbers: &[Id], text: &mut String) -> fmt::Result {
        let edges = match self.view.winner {
            Color::Black => ["north", "south"],
            Color::White => ["west", "east"],
        };
        *text += &format!("{:?}", step.rule).to_lowercase();
        for end in step.link.ends.iter().filter(|_| matches!(step.rule, Rule::Join)) {
            match *end {
                End::Edge(edge) => write!(text, " {}", edges[usize::from(edge)])?,
                End::Cell(cell) => write!(text, " {cell}")?,
            }
        }
        for word in &step.words {
            match *word {
                Word::Step(id) => write!(text, " {}", numbers[id as usize])?,
                Word::Threat(key, id) => write!(text, " {key}:{}", numbers[id as usize])?,
                Word::Cell(cell) => write!(text, " {cell}")?,
            }
        }
        writeln!(text)
    }
}

fn cell_words(cells: CellSet) -> impl Iterator<Item = Word> {
    cells.iter().map(Word::Cell)
}
