//! The layout of the numbers within an item.

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::closure::expr::graph::Graph;
use crate::closure::expr::plumbing::{Field, FieldList};
use crate::closure::program::{Id, Write, Writes};
use crate::types::Type;

#[derive(Clone, Default)]
pub(crate) struct ItemLayout {
    pub fields: FieldList,
    /// The size of an item. It is a nonzero multiple of 4.
    pub bytes: usize,
}

impl ItemLayout {
    /// Packs fields of these types with no padding between them. The widest fields get the lowest
    /// offsets, and fields of equal size keep their order.
    pub(crate) fn packed(types: impl IntoIterator<Item = Type>) -> Self {
        let mut fields: FieldList = types.into_iter().map(|ty| Field::new(ty, 0)).collect();
        let mut widest_first: SmallVec<[&mut Field; 4]> = fields.iter_mut().collect();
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

    /// Appends a 4-byte word to the item, with a field of this type at the word's start.
    pub(crate) fn push_word(&mut self, ty: Type) -> Field {
        let field = Field::new(ty, self.bytes);
        self.fields.push(field);
        self.bytes += 4;
        field
    }

    /// The writes that store each node to the corresponding field.
    pub(crate) fn writes(&self, nodes: &[Id]) -> Writes {
        let write =
            |(&node, field): (&Id, &Field)| Write { node, output: 0, offset: field.offset as u32 };
        nodes.iter().zip(&self.fields).map(write).collect()
    }
}
