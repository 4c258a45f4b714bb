//! How an algorithm's item holds its numbers.

use std::cmp::Reverse;

use super::graph::Graph;
use super::plumbing::Field;
use crate::backend::program::{Id, Write};
use crate::element::Type;

#[derive(Clone, Default)]
pub(crate) struct ItemLayout {
    pub fields: Vec<Field>,
    /// A multiple of 4, and not 0.
    pub bytes: usize,
}

impl ItemLayout {
    /// The widest numbers come first, and those of one size keep their order.
    pub(crate) fn packed(types: impl IntoIterator<Item = Type>) -> Self {
        let mut fields: Vec<Field> = types.into_iter().map(|ty| Field::new(ty, 0)).collect();
        let mut widest_first: Vec<&mut Field> = fields.iter_mut().collect();
        widest_first.sort_by_key(|field| Reverse(field.ty.size));
        let mut end = 0;
        for field in widest_first {
            field.offset = end;
            end += field.ty.size;
        }
        Self { fields, bytes: end.max(1).next_multiple_of(4) }
    }

    pub(crate) fn of_nodes(graph: &Graph, nodes: &[Id]) -> Self {
        Self::packed(nodes.iter().map(|&node| graph.type_of(node)))
    }

    /// Adds a word at the end, with a field of this type at its start.
    pub(crate) fn push_word(&mut self, ty: Type) -> Field {
        let field = Field::new(ty, self.bytes);
        self.fields.push(field);
        self.bytes += 4;
        field
    }

    /// Writes a node to each field.
    pub(crate) fn writes(&self, nodes: &[Id]) -> Vec<Write> {
        let write =
            |(&node, field): (&Id, &Field)| Write { node, output: 0, offset: field.offset as u32 };
        nodes.iter().zip(&self.fields).map(write).collect()
    }
}
