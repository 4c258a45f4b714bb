//! A chain with its types erased, and the calls that run it.

use super::MAX_LEN;
use super::columns::Outputs;
use crate::closure::expr::graph::Graph;
use crate::closure::job::{ScanForm, Work};
use crate::closure::lowering::call::{Call, Functions, Output};
use crate::closure::lowering::fold::Fold;
use crate::closure::lowering::item::ItemLayout;
use crate::closure::program::{Id, Op, Place, Write};
use crate::runtime::memory::SpanMut;
use crate::types::Number;
use crate::{DeviceVec, Error, Result, Segments, Stream};

/// A scan that has been traced but not yet run. Later nodes read its result from a [`Place::Scan`].
#[derive(Clone)]
pub(super) struct Scan<'a> {
    pub fold: Fold,
    /// The layout of the scan's result.
    pub layout: ItemLayout,
    pub segments: Option<&'a Segments>,
    pub form: ScanForm,
}

#[derive(Clone)]
pub(super) struct Chain<'a> {
    pub stream: &'a Stream,
    /// The graph's inputs that have no loan are borrowed for `'a`. Each input that is read through
    /// [`Place::Input`] has `len` elements.
    pub graph: Graph,
    pub len: usize,
    pub item: Vec<Id>,
    /// The node that says whether an item has passed every filter. It is `None` if there is no
    /// filter.
    pub is_kept: Option<Id>,
    pub segments: Option<&'a Segments>,
    /// The chain's scans, in order. Each scan depends only on earlier scans.
    pub scans: Vec<Scan<'a>>,
}

/// The temporary buffers that hold the results of scans, which a chain's graph reads.
#[must_use = "the graph reads them until its last call is queued"]
struct ScanResults {
    /// Each buffer, with its input number in the graph.
    buffers: Vec<(u32, DeviceVec<u32>)>,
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
            item: Vec::new(),
            is_kept: None,
            segments: None,
            scans: Vec::new(),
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
        let first_node = self.graph.append(other.graph, self.scans.len() as u32);
        self.item.extend(other.item.iter().map(|id| first_node + id));
        for mut scan in other.scans {
            scan.fold.nodes_mut().for_each(|id| *id += first_node);
            self.scans.push(scan);
        }
    }

    pub(super) fn checked_segments(&self) -> Result<Segments> {
        self.graph.check()?;
        Segments::of_call(self.segments, self.stream, self.len)
    }

    /// Stores each item at its index. The chain must have no filter.
    pub(super) fn collect(mut self, outputs: Outputs<'_>) -> Result<()> {
        self.graph.check()?;
        let mut scans = self.scans_needed_by(&self.item);
        let last_scan = scans.pop();
        let _results = self.run_scans(&scans, &self.item.clone())?;
        if let Some(number) = last_scan {
            // Fuse the last scan: the operations after it become the scan's `store` function.
            let Scan { ref fold, ref layout, segments, form } = self.scans[number];
            let scanned = (Place::Scan(number as u32), &layout.fields[..]);
            let [store, pass] = [&fold.result, &fold.item]
                .map(|values| outputs.writes(&self.graph.substitute(&self.item, scanned, values)));
            return self.run(
                fold.functions(store, pass),
                outputs.buffers,
                segments,
                Work::Scan(form),
            );
        }
        let layout = ItemLayout::of_nodes(&self.graph, &self.item);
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
        store: Vec<Write>,
        outputs: Vec<Output<'_>>,
        work: Work<'_>,
    ) -> Result<()> {
        let is_kept = self.is_kept.unwrap_or_else(|| self.graph.push(Op::Constant(1), u8::TYPE));
        self.item.push(is_kept);
        let flag = layout.push_word(u8::TYPE);
        let tested = self.graph.read(Place::Left, &[flag]);
        self.graph.check()?;
        let _results = self.run_scans(&self.scans_needed_by(&self.item), &self.item.clone())?;
        let test = vec![Write::truth(tested[0])];
        let functions = Functions { test, ..self.load_and_store(&layout, store) };
        self.run(functions, outputs, None, work)
    }

    /// Runs a reduction, and stores the chain's item for each segment. That item must depend only
    /// on the fold's result, which is at [`Place::Left`].
    pub(super) fn reduce(mut self, fold: &Fold, outputs: Outputs<'_>) -> Result<()> {
        self.checked_segments()?;
        let _results = self.run_scans(&self.scans_needed_by(&fold.load), &fold.load)?;
        let functions = fold.functions(outputs.writes(&self.item), Vec::new());
        self.run(functions, outputs.buffers, self.segments, Work::Reduce)
    }

    /// The functions that load the chain's item in this layout, and then make the writes `store`.
    fn load_and_store(&self, layout: &ItemLayout, store: Vec<Write>) -> Functions {
        let load = layout.writes(&self.item);
        Functions { item_bytes: layout.bytes, load, store, ..Functions::default() }
    }

    /// Runs one algorithm on the chain's indices, within `segments` if there are any.
    fn run(
        &self,
        functions: Functions,
        outputs: Vec<Output<'_>>,
        segments: Option<&Segments>,
        work: Work<'_>,
    ) -> Result<()> {
        let segments = Segments::of_call(segments, self.stream, self.len)?;
        Call { functions, outputs, len: self.len, segments, work }.run(self.stream, &self.graph)
    }

    /// The numbers of the scans that these nodes depend on, in order. The graph must not have
    /// failed.
    fn scans_needed_by(&self, nodes: &[Id]) -> Vec<usize> {
        let mut roots = nodes.to_vec();
        let mut needed = Vec::new();
        for (number, scan) in self.scans.iter().enumerate().rev() {
            if self.graph.is_read_by(Place::Scan(number as u32), &roots) {
                needed.push(number);
                roots.extend(&scan.fold.load);
            }
        }
        needed.reverse();
        needed
    }

    /// Runs each of these scans into a new buffer, and redirects later nodes to read that buffer.
    ///
    /// `roots` are the nodes that the caller will still evaluate. A buffer that neither they nor a
    /// later scan reads is freed early.
    fn run_scans(&mut self, numbers: &[usize], roots: &[Id]) -> Result<ScanResults> {
        let stream = self.stream;
        let mut results = ScanResults { buffers: Vec::new() };
        for &number in numbers {
            let Scan { ref fold, ref layout, segments, form } = self.scans[number];
            let size = layout.bytes;
            let functions = fold.functions(layout.writes(&fold.result), layout.writes(&fold.item));
            let buffer = stream.produce::<u32>(self.len * size / 4, |words| {
                let span = words.span_mut_on(stream, "a scan's results")?;
                self.run(functions, vec![Output { span, size }], segments, Work::Scan(form))
            })?;
            // SAFETY: `results` keeps the buffer until no node that is still to run reads it, and
            // the caller holds `results` until its last call is queued. Nothing writes the buffer
            // after this scan.
            let input = unsafe { self.graph.push_borrowed(buffer.span(), size) };
            self.graph.redirect(Place::Scan(number as u32), Place::Input(input));
            results.buffers.push((input, buffer));

            let later_scans =
                self.scans_needed_by(roots).into_iter().map(|later| &self.scans[later]);
            let pending: Vec<Id> =
                later_scans.flat_map(|scan| &scan.fold.load).chain(roots).copied().collect();
            results
                .buffers
                .retain(|&(input, _)| self.graph.is_read_by(Place::Input(input), &pending));
        }
        Ok(results)
    }
}
