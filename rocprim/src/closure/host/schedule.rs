//! Plans how the evaluator runs a function: which column holds each node, and where each jump goes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::closure::program::{Effect, Function, Id, Op, Slot};

/// What the evaluator does for a node.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Task {
    /// The node has one value in every lane of every block, and is computed only once.
    Uniform,
    /// Nothing: the node shares the column of an operand or of a variable.
    Alias,
    /// The operation is quick, and may run in lanes that are not active.
    Light,
    /// The operation is slow, or it reads memory.
    Heavy,
    Effect,
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub task: Task,
    /// The node's column. A variable has a column for each of its numbers, from this one on.
    pub column: usize,
    /// The `Begin` and the `End` of the innermost region that the node is in, or opens, or closes.
    pub region: (usize, usize),
    /// The number of regions around that region.
    pub depth: usize,
    /// Whether the node's column is read after the function has run.
    pub is_result: bool,
}

pub(super) struct Schedule {
    pub steps: Vec<Step>,
    pub column_count: usize,
}

impl Schedule {
    pub(super) fn of(function: &Function) -> Self {
        let blank =
            Step { task: Task::Effect, column: 0, region: (0, 0), depth: 0, is_result: false };
        let mut schedule = Self { steps: vec![blank; function.nodes.len()], column_count: 0 };
        schedule.find_regions(function);
        schedule.assign_columns(function, &schedule.last_uses(function));
        schedule
    }

    fn find_regions(&mut self, function: &Function) {
        let mut open = Vec::new();
        for (id, node) in function.nodes.iter().enumerate() {
            if let Some(Effect::Begin { .. }) = node.op.effect() {
                open.push(id);
            }
            let Some(&begin) = open.last() else { continue };
            (self.steps[id].region.0, self.steps[id].depth) = (begin, open.len() - 1);
            if node.op.effect() == Some(Effect::End) {
                let members = self.steps[begin..=id].iter_mut();
                let own = members.filter(|step| step.region.0 == begin);
                own.for_each(|step| step.region.1 = id);
                open.pop();
            }
        }
    }

    /// For each node, the last node at which its column is needed. A loop needs a value from outside
    /// until the loop's end.
    fn last_uses(&self, function: &Function) -> Vec<usize> {
        let mut last_uses: Vec<usize> = (0..function.nodes.len()).collect();
        function.writes.iter().for_each(|write| last_uses[write.node as usize] = usize::MAX);
        // The loops around the current node, from the outermost.
        let mut loops: Vec<(usize, usize)> = Vec::new();
        for (id, node) in function.nodes.iter().enumerate().rev() {
            let region = self.steps[id].region;
            let repeats =
                function.nodes[region.0].op.effect() == Some(Effect::Begin { repeats: true });
            match node.op.effect() {
                Some(Effect::End) if repeats => loops.push(region),
                Some(Effect::Begin { repeats: true }) => _ = loops.pop(),
                _ => {}
            }
            let own_use = if shared_operand(node.op).is_some() { last_uses[id] } else { id };
            node.op.for_each_operand(|operand| {
                let operand = operand as usize;
                let repeated_until =
                    loops.iter().find(|&&(begin, _)| begin > operand).map(|&(_, end)| end);
                last_uses[operand] =
                    last_uses[operand].max(own_use).max(repeated_until.unwrap_or(0));
            });
        }
        last_uses
    }

    /// After a node's last use, a later node reuses its column.
    fn assign_columns(&mut self, function: &Function, last_uses: &[usize]) {
        let stores: Vec<(usize, Slot)> = (function.nodes.iter().enumerate())
            .filter_map(|(id, node)| match node.op.effect()? {
                Effect::Store { slot, .. } => Some((id, slot)),
                _ => None,
            })
            .collect();
        let is_overwritten = |read: Slot, load: usize| {
            let during =
                stores.iter().filter(|&&(store, _)| load < store && store <= last_uses[load]);
            let mut of_variable = during.filter(|(_, slot)| slot.variable == read.variable);
            of_variable.any(|(_, slot)| slot.index.is_some() || slot.offset == read.offset)
        };
        let mut in_use = BinaryHeap::new();
        for (id, &node) in function.nodes.iter().enumerate() {
            let column_of = |operand: Id| self.steps[operand as usize].column;
            let (task, column) = match (node.op, shared_operand(node.op)) {
                (Op::Effect { effect: Effect::Declare { len }, .. }, _) => {
                    (Task::Effect, self.new_columns(len as usize))
                }
                (Op::Effect { .. }, _) => (Task::Effect, 0),
                (_, Some(operand)) => (Task::Alias, column_of(operand)),
                (Op::Load { slot, .. }, _) if slot.index.is_none() && !is_overwritten(slot, id) => {
                    (Task::Alias, column_of(slot.variable) + slot.offset as usize)
                }
                _ if self.is_uniform(node.op) => (Task::Uniform, self.new_columns(1)),
                _ => {
                    let column = match in_use.peek() {
                        Some(&Reverse((last_use, column))) if last_use < id => {
                            in_use.pop();
                            column
                        }
                        _ => self.new_columns(1),
                    };
                    in_use.push(Reverse((last_uses[id], column)));
                    let reads_memory = matches!(
                        node.op,
                        Op::Field(..) | Op::Load { slot: Slot { index: Some(_), .. }, .. }
                    );
                    let is_heavy = reads_memory || function.is_heavy(node);
                    (if is_heavy { Task::Heavy } else { Task::Light }, column)
                }
            };
            (self.steps[id].task, self.steps[id].column) = (task, column);
            self.steps[id].is_result = last_uses[id] == usize::MAX;
        }
    }

    fn new_columns(&mut self, count: usize) -> usize {
        self.column_count += count;
        self.column_count - count
    }

    fn is_uniform(&self, op: Op) -> bool {
        let mut is_uniform = !matches!(op, Op::Index | Op::SegmentBegin | Op::Field(..));
        op.for_each_operand(|operand| {
            is_uniform &= self.steps[operand as usize].task == Task::Uniform
        });
        is_uniform
    }
}

/// The operand whose very bits an operation gives.
fn shared_operand(op: Op) -> Option<Id> {
    match op {
        Op::Keep { value, .. } | Op::Reinterpret(value) => Some(value),
        _ => None,
    }
}
