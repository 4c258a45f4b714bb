//! A chain with its types erased, and the calls that run it.

use smallvec::smallvec;

use super::MAX_LEN;
use super::columns::Outputs;
use super::passes::{Pass, PassKind};
use crate::closure::expr::graph::Graph;
use crate::closure::job::Work;
use crate::closure::lowering::call::{Call, Functions, Output};
use crate::closure::lowering::fold::Fold;
use crate::closure::lowering::item::ItemLayout;
use crate::closure::program::{Id, Ids, Op, Place, Write, Writes};
use crate::runtime::memory::SpanMut;
use crate::types::Number;
use crate::{Error, Result, Segments, Stream};

#[derive(Clone)]
pub(super) struct Chain<'a> {
    pub stream: &'a Stream,
    /// The graph's inputs that have no loan are borrowed for `'a`. Each input that is read through
    /// [`Place::Input`] has `len` elements.
    pub graph: Graph,
    pub len: usize,
    pub item: Ids,
    /// The node that says whether an item has passed every filter. It is `None` if there is no
    /// filter.
    pub is_kept: Option<Id>,
    pub segments: Option<&'a Segments>,
    /// The chain's passes, in order. Each pass depends only on earlier passes.
    pub passes: Vec<Pass<'a>>,
}

impl<'a> Chain<'a> {
    /// A chain of `len` indices whose item is still empty.
    pub(super) fn new(stream: &'a Stream, len: usize) -> Self {
        let mut graph = Graph::default();
        graph.unless_failed(Error::check_limit(
            "the length of a chain",
            len as u128,
            MAX_LEN as u128,
        ));
        Self {
            stream,
            graph,
            len,
            item: Ids::new(),
            is_kept: None,
            segments: None,
            passes: Vec::new(),
        }
    }

    /// Appends the item of `other` to this chain's item. `other` must have no filter.
    pub(super) fn zip(&mut self, other: Self) {
        let operand = "the second chain of `zip`";
        if other.stream != self.stream {
            self.graph.fail(Error::WrongStream { operand });
        }
        if other.segments.is_some() && self.segments.is_none() {
            let why = "only the second chain of `zip` has segments: swap the two, or call `within` after `zip`";
            self.graph.fail(Error::InvalidArgument(why.into()));
        }
        self.graph.unless_failed(Error::check_len((operand, other.len), ("the first", self.len)));
        let first_node = self.graph.append(other.graph, self.passes.len() as u32);
        self.item.extend(other.item.iter().map(|id| first_node + id));
        for mut pass in other.passes {
            pass.shift(first_node);
            self.passes.push(pass);
        }
    }

    pub(super) fn checked_segments(&self) -> Result<Segments> {
        self.graph.check()?;
        Segments::of_call(self.segments, self.stream, self.len)
    }

    /// Stores each item at its index. The chain must have no filter.
    pub(super) fn collect(mut self, outputs: Outputs<'_>) -> Result<()> {
        self.graph.keep_checks(&mut self.item);
        self.graph.check()?;
        let mut passes = self.passes_needed_by(&self.item);
        let layout = ItemLayout::of_nodes(&self.graph, &self.item);
        if let Some(functions) = self.fuse_totals(&passes, None)? {
            let store = outputs.writes(&self.graph.read(Place::Left, &layout.fields));
            return self.run_totals(Functions { store, ..functions }, outputs, false);
        }
        let last_scan =
            passes.pop_if(|&mut last| matches!(self.passes[last].kind, PassKind::Scan(_)));
        let _results = self.run_passes(&passes, &self.item.clone())?;
        if let Some(&Pass { ref fold, ref result, segments, kind: PassKind::Scan(form), .. }) =
            last_scan.map(|number| &self.passes[number])
        {
            // Fuse the last scan: the operations after it become the scan's `store` function.
            let [store, pass] = [&fold.result, &fold.item].map(|values| {
                let scanned = result.iter().copied().zip(values.iter().copied()).collect();
                outputs.writes(&self.graph.substitute(&self.item, &scanned))
            });
            return self.run(
                fold.functions(store, pass),
                outputs.buffers,
                segments,
                Work::Scan(form),
            );
        }
        let stored = self.graph.read(Place::Left, &layout.fields);
        let functions = self.load_and_store(&layout, outputs.writes(&stored));
        self.run(functions, outputs.buffers, None, Work::Collect)
    }

    /// Stores the kept items contiguously, and writes their number to `count`.
    pub(super) fn select(mut self, outputs: Outputs<'_>, count: SpanMut<'_>) -> Result<()> {
        self.check_selectable()?;
        let layout = ItemLayout::of_nodes(&self.graph, &self.item);
        let stored = self.graph.read(Place::Left, &layout.fields);
        let store = outputs.writes(&stored);
        self.run_tested(layout, store, outputs.buffers, Work::Select { count })
    }

    pub(super) fn check_selectable(&self) -> Result<()> {
        self.graph.check()?;
        Error::check_narrow("the number of elements to select from", self.len)
    }

    /// Runs an algorithm that skips filtered items. Each item has this layout, followed by a word
    /// that says whether the item is kept.
    pub(super) fn run_tested(
        mut self,
        mut layout: ItemLayout,
        store: Writes,
        outputs: Vec<Output<'_>>,
        work: Work<'_>,
    ) -> Result<()> {
        let is_kept = self.is_kept.unwrap_or_else(|| self.graph.push(Op::Constant(1), u8::TYPE));
        self.item.push(is_kept);
        self.graph.keep_checks(&mut self.item);
        let flag = layout.push_word(u8::TYPE);
        let tested = self.graph.read(Place::Left, &[flag]);
        self.graph.check()?;
        let _results = self.run_passes(&self.passes_needed_by(&self.item), &self.item.clone())?;
        let test = smallvec![Write::truth(tested[0])];
        let functions = Functions { test, ..self.load_and_store(&layout, store) };
        self.run(functions, outputs, None, work)
    }

    /// Runs a reduction, and stores the chain's item for each segment. That item must depend only
    /// on the fold's result, which is at [`Place::Left`].
    pub(super) fn reduce(mut self, fold: &Fold, outputs: Outputs<'_>) -> Result<()> {
        self.checked_segments()?;
        let (passes, store) = (self.passes_needed_by(&fold.load), outputs.writes(&self.item));
        if let Some(functions) = self.fuse_totals(&passes, Some(fold))? {
            return self.run_totals(Functions { store, ..functions }, outputs, true);
        }
        let _results = self.run_passes(&passes, &fold.load)?;
        self.run(fold.functions(store, Writes::new()), outputs.buffers, self.segments, Work::Reduce)
    }

    fn run_totals(
        &self,
        functions: Functions,
        outputs: Outputs<'_>,
        is_reduction: bool,
    ) -> Result<()> {
        self.run(functions, outputs.buffers, self.segments, Work::Totals { is_reduction })
    }

    /// The functions that load the chain's item in this layout, and then make the writes `store`.
    fn load_and_store(&self, layout: &ItemLayout, store: Writes) -> Functions {
        let load = layout.writes(&self.item);
        Functions { item_bytes: layout.bytes, load, store, ..Functions::default() }
    }

    /// Runs one algorithm on the chain's indices, within `segments` if there are any.
    pub(super) fn run(
        &self,
        functions: Functions,
        outputs: Vec<Output<'_>>,
        segments: Option<&Segments>,
        work: Work<'_>,
    ) -> Result<()> {
        let segments = Segments::of_call(segments, self.stream, self.len)?;
        Call { functions, outputs, len: self.len, segments, work }.run(self.stream, &self.graph)
    }
}
