//! Detects whether a user's operator commutes. If it does, a reduction may combine its items in any
//! order.

use rustc_hash::FxHashMap;

use super::{Binary, Function, Id, Node, Op, Place};

/// Value numbering: nodes that compute the same value get the same number. The operand order of a
/// commutative operation is ignored.
#[derive(Default)]
struct Numbering(FxHashMap<Node, Id>);

impl Numbering {
    /// The value numbers of a function's results, with each place that the function reads mapped
    /// through `item`.
    fn of_results(&mut self, function: &Function, item: impl Fn(Place) -> Place) -> Vec<Id> {
        let mut numbers: Vec<Id> = Vec::new();
        for &Node { op, ty } in &function.nodes {
            let op = match op.with_operands(|operand| numbers[operand as usize]) {
                Op::Field(place, offset) => Op::Field(item(place), offset),
                Op::Binary(op, a, b) if is_commutative(op) => Op::Binary(op, a.min(b), a.max(b)),
                op => op,
            };
            let unused = self.0.len() as Id;
            numbers.push(*self.0.entry(Node { op, ty }).or_insert(unused));
        }
        function.writes.iter().map(|write| numbers[write.node as usize]).collect()
    }
}

/// Whether an operation commutes. The listed operations commute for floats too, apart from the bits
/// of a NaN.
fn is_commutative(op: Binary) -> bool {
    use Binary::{Add, BitAnd, BitOr, BitXor, Equal, Maximum, Minimum, Multiply};
    matches!(op, Add | Multiply | Minimum | Maximum | Equal | BitAnd | BitOr | BitXor)
}

impl Function {
    /// Whether swapping the two items leaves the function's operations unchanged. The test is
    /// conservative: it may return false for a function that does commute.
    pub(crate) fn is_symmetric(&self) -> bool {
        let swapped = |place| match place {
            Place::Left => Place::Right,
            Place::Right => Place::Left,
            other => other,
        };
        // Value numbering cannot tell two reads of one variable apart.
        if self.has_effects() {
            return false;
        }
        let mut numbering = Numbering::default();
        numbering.of_results(self, |place| place) == numbering.of_results(self, swapped)
    }
}

#[cfg(test)]
mod tests {
    use super::super::Write;
    use super::*;
    use crate::types::Number;

    /// Nodes 0 and 1 read two fields of the left item, and nodes 2 and 3 read those of the right
    /// item. `steps` follow them, and the last node is the result.
    fn is_symmetric(steps: &[(Binary, Id, Id)]) -> bool {
        let fields =
            [Place::Left, Place::Right].map(|item| [Op::Field(item, 0), Op::Field(item, 4)]);
        let ops =
            fields.concat().into_iter().chain(steps.iter().map(|&(op, a, b)| Op::Binary(op, a, b)));
        let nodes: Vec<Node> = ops.map(|op| Node { op, ty: u32::TYPE }).collect();
        let writes = vec![Write { node: nodes.len() as Id - 1, output: 0, offset: 0 }];
        Function { nodes, writes }.is_symmetric()
    }

    #[test]
    fn only_an_operator_that_treats_its_operands_alike_is_symmetric() {
        use Binary::{Add, Minimum, Multiply, Subtract};
        assert!(is_symmetric(&[(Minimum, 0, 2)]));
        assert!(is_symmetric(&[(Multiply, 0, 3), (Multiply, 1, 2), (Add, 4, 5)]));
        assert!(!is_symmetric(&[(Subtract, 0, 2)]));
        assert!(!is_symmetric(&[(Add, 0, 3)]));
        assert!(!is_symmetric(&[(Multiply, 1, 2), (Add, 4, 3)]));
        assert!(!is_symmetric(&[]));
    }
}
