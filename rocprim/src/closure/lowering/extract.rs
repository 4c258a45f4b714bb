//! Extracts functions from a graph. Each function keeps only the nodes that it needs, and the
//! program keeps only the arguments that those nodes use.

use rustc_hash::FxHashMap;

use crate::closure::expr::graph::Graph;
use crate::closure::program::{Function, Node, Op, Write};
use crate::types::Type;

/// The arguments that the functions extracted so far use.
#[derive(Default)]
pub(crate) struct Arguments {
    /// The number that each of the program's inputs has in the graph.
    pub inputs: Vec<u32>,
    /// The number that each of the program's host values has in the graph.
    host_values: Vec<usize>,
    pub host_types: Vec<Type>,
    /// For each host value of the graph, its position in `host_values` and `host_types`, or `None`
    /// if it has not been used.
    positions: Vec<Option<u32>>,
    /// The position of each distinct value. It is `Some` only if equal host values are to share a
    /// position.
    positions_of_values: Option<FxHashMap<(u64, Type), u32>>,
}

/// Returns the position of `number` in the list, after appending it if it is new.
fn position_in(list: &mut Vec<u32>, number: u32) -> u32 {
    let position = list.iter().position(|&listed| listed == number).unwrap_or(list.len());
    if position == list.len() {
        list.push(number);
    }
    position as u32
}

impl Arguments {
    pub(crate) fn sharing_equal_values() -> Self {
        Self { positions_of_values: Some(FxHashMap::default()), ..Self::default() }
    }

    pub(crate) fn host_bytes(&self) -> usize {
        self.host_types.iter().map(|ty| ty.size).sum()
    }

    /// The bits of each of the program's host values, in a `u64`.
    pub(crate) fn host_values_in(&self, graph: &Graph) -> Vec<u64> {
        self.host_values.iter().map(|&number| graph.host_values[number]).collect()
    }

    /// Extracts the function that computes `writes`, and records the arguments that it uses.
    pub(crate) fn extract(&mut self, graph: &Graph, writes: &[Write]) -> Function {
        if writes.is_empty() {
            return Function::default();
        }
        let is_needed = graph.needed_by(writes.iter().map(|write| write.node));
        let mut new_ids = vec![0; graph.nodes.len()];
        let mut nodes =
            Vec::with_capacity(is_needed.iter().filter(|&&is_needed| is_needed).count());
        for (id, &Node { op, ty }) in
            graph.nodes.iter().enumerate().filter(|&(id, _)| is_needed[id])
        {
            let op = match op {
                Op::Host(number) => Op::Host(self.use_host_value(graph, number as usize, ty)),
                op => op
                    .with_operands(|operand| new_ids[operand as usize])
                    .with_input(|number| position_in(&mut self.inputs, number)),
            };
            new_ids[id] = nodes.len() as u32;
            nodes.push(Node { op, ty });
        }
        let writes = writes
            .iter()
            .map(|write| Write { node: new_ids[write.node as usize], ..*write })
            .collect();
        Function { nodes, writes }
    }

    fn use_host_value(&mut self, graph: &Graph, number: usize, ty: Type) -> u32 {
        let word = graph.host_values[number];
        let unused = self.host_values.len() as u32;
        self.positions.resize(graph.host_values.len(), None);
        let position = match &mut self.positions_of_values {
            Some(positions) => *positions.entry((word, ty)).or_insert(unused),
            None => *self.positions[number].get_or_insert(unused),
        };
        if position == unused {
            self.host_values.push(number);
            self.host_types.push(ty);
        }
        position
    }
}
