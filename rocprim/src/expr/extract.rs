//! Cutting functions out of a graph. Each keeps the steps that it needs, and their program the arguments that those use.

use std::collections::HashMap;

use super::graph::Graph;
use crate::backend::program::{Function, Node, Op, Write};
use crate::element::Type;

/// A program's arguments.
#[derive(Default)]
pub(crate) struct Arguments {
    /// By their numbers in the graph.
    pub inputs: Vec<u32>,
    /// As words.
    pub host_values: Vec<u64>,
    pub host_types: Vec<Type>,
    /// For each host value of the graph that has been used, its position in those two lists.
    positions: Vec<Option<u32>>,
    /// `Some` if equal host values share a position.
    positions_of_values: Option<HashMap<(u64, Type), u32>>,
}

/// Where `number` is in the list, to which it is added if it is new.
fn position_in(list: &mut Vec<u32>, number: u32) -> u32 {
    let position = list.iter().position(|&listed| listed == number).unwrap_or(list.len());
    if position == list.len() {
        list.push(number);
    }
    position as u32
}

impl Arguments {
    pub(crate) fn sharing_equal_values() -> Self {
        Self { positions_of_values: Some(HashMap::new()), ..Self::default() }
    }

    pub(crate) fn host_bytes(&self) -> usize {
        self.host_types.iter().map(|ty| ty.size).sum()
    }

    /// The function that gives `writes`.
    pub(crate) fn extract(&mut self, graph: &Graph, writes: &[Write]) -> Function {
        if writes.is_empty() {
            return Function::default();
        }
        let is_needed = graph.needed_by(writes.iter().map(|write| write.node));
        let mut new_ids = vec![0; graph.nodes.len()];
        let mut nodes = Vec::new();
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
            self.host_values.push(word);
            self.host_types.push(ty);
        }
        position
    }
}
