//! Shannon's electric circuit, with a wire between two points that a full connection joins
//! (Anshelevich, 2002).
//!
//! The circuit is solved by star-mesh elimination. That is a form of Gaussian elimination that
//! never subtracts, so single precision is enough.

use crate::knowledge::connect::{Connections, Point};

/// Rows are padded to a multiple of this length, so that the compiler can use vector instructions.
const LANES: usize = 8;
type Vector = [f32; LANES];

/// One colour's circuit, with a unit current from edge to edge. The memory is reused.
#[derive(Default)]
pub struct Circuit {
    wires: Vec<([usize; 2], f32)>,
    /// The matrix of conductances between nodes. Only the part above the diagonal is used.
    mesh: Vec<Vector>,
    voltages: Vec<Vector>,
    currents: Vec<f32>,
}

impl Circuit {
    /// Returns the resistance between the edges, which is infinite if no wire joins them.
    pub fn solve(&mut self, connections: &Connections) -> f32 {
        let nodes = connections.points().count();
        self.lay_wires(connections);
        let resistance = self.eliminate(nodes).recip();
        self.currents.clear();
        self.currents.resize(nodes, 0.0);
        if resistance.is_finite() {
            self.find_voltages(nodes, resistance);
            let voltages = self.voltages.as_flattened();
            for &([low, high], conductance) in &self.wires {
                let current = conductance * (voltages[low] - voltages[high]).abs();
                self.currents[low] += current;
                self.currents[high] += current;
            }
        }
        resistance
    }

    /// The sum of the currents on the wires of an empty cell.
    pub fn current(&self, cell: Point) -> f32 {
        self.currents[cell]
    }

    fn lay_wires(&mut self, connections: &Connections) {
        let points = connections.points();
        let empty = points.empty_cells().len();
        // Groups are numbered backwards, which makes the edges the last two nodes.
        let node = |point| if point < empty { point } else { points.count() - 1 - (point - empty) };
        self.wires.clear();
        connections.each_connected_pair(|[x, y], weak_cells| {
            let strength = match (x < empty, y < empty) {
                (true, true) => 1.0,
                (false, false) => return,
                _ => 2.0,
            };
            let ends = [node(x).min(node(y)), node(x).max(node(y))];
            self.wires.push((ends, strength / (1 + weak_cells) as f32));
        });
    }

    /// Eliminates every node but the two edges, and returns the conductance that remains between
    /// them.
    ///
    /// A node is replaced by wires between its neighbours. Its row is left holding the weights by
    /// which its voltage follows from theirs.
    fn eliminate(&mut self, nodes: usize) -> f32 {
        let width = nodes.div_ceil(LANES);
        self.mesh.clear();
        self.mesh.resize(nodes * width, [0.0; LANES]);
        for &([low, high], conductance) in &self.wires {
            self.mesh[low * width + high / LANES][high % LANES] = conductance;
        }
        for node in 0..nodes - 2 {
            let (star, later) = self.mesh[node * width..].split_at_mut(width);
            star[node / LANES][..=node % LANES].fill(0.0);
            let total = sum(star[node / LANES..].iter().copied());
            if total < f32::MIN_POSITIVE {
                continue;
            }
            let share = total.recip();
            for (other, row) in (node + 1..).zip(later.chunks_exact_mut(width)) {
                let factor = star.as_flattened()[other] * share;
                if factor > 0.0 {
                    for (to, from) in row[other / LANES..].iter_mut().zip(&star[other / LANES..]) {
                        *to = lanes(*to, *from, |to, from| to + factor * from);
                    }
                }
            }
            star[node / LANES..].as_flattened_mut().iter_mut().for_each(|weight| *weight *= share);
        }
        self.mesh[(nodes - 2) * width..].as_flattened()[nodes - 1]
    }

    fn find_voltages(&mut self, nodes: usize, resistance: f32) {
        let width = nodes.div_ceil(LANES);
        self.voltages.clear();
        self.voltages.resize(width, [0.0; LANES]);
        self.voltages.as_flattened_mut()[nodes - 1] = resistance;
        for node in (0..nodes - 2).rev() {
            let weights = &self.mesh[node * width..][node / LANES..width];
            let terms = weights.iter().zip(&self.voltages[node / LANES..]);
            let voltage = sum(terms.map(|(&weights, &volts)| lanes(weights, volts, |w, v| w * v)));
            self.voltages.as_flattened_mut()[node] = voltage;
        }
    }
}

fn lanes(left: Vector, right: Vector, combine: impl Fn(f32, f32) -> f32) -> Vector {
    std::array::from_fn(|lane| combine(left[lane], right[lane]))
}

fn sum(vectors: impl Iterator<Item = Vector>) -> f32 {
    vectors.fold([0.0; LANES], |total, vector| lanes(total, vector, |a, b| a + b)).iter().sum()
}
