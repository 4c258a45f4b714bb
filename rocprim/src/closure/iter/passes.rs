//! The scans and the totals in the middle of a chain. Each is an earlier *pass* over the items, unless
//! the chain's last call can fuse it.

use super::chain::Chain;
use crate::closure::job::{ScanForm, Work};
use crate::closure::lowering::call::{Functions, Output};
use crate::closure::lowering::fold::Fold;
use crate::closure::lowering::item::ItemLayout;
use crate::closure::lowering::stages::{self, Ending, TracedStage};
use crate::closure::program::{Id, Ids, Place};
use crate::{DeviceVec, Result, Segments};

/// A pass that has been traced but not yet run.
#[derive(Clone)]
pub(super) struct Pass<'a> {
    pub fold: Fold,
    /// The layout of the pass's result.
    pub layout: ItemLayout,
    /// The nodes that read the result, from a [`Place::Pass`].
    pub result: Ids,
    pub segments: Option<&'a Segments>,
    pub kind: PassKind,
}

#[derive(Clone)]
pub(super) enum PassKind {
    Scan(ScanForm),
    /// A reduction, whose result each item of the segment reads.
    Total {
        /// The node that gives the number of an item's segment.
        segment: Id,
        /// See [`TracedStage::carried`].
        carried: Ids,
    },
}

impl Pass<'_> {
    /// Adds `offset` to the id of each node.
    pub(super) fn shift(&mut self, offset: Id) {
        let of_kind = match &mut self.kind {
            PassKind::Scan(_) => Vec::new(),
            PassKind::Total { segment, carried } => carried.iter_mut().chain([segment]).collect(),
        };
        self.fold.nodes_mut().chain(&mut self.result).chain(of_kind).for_each(|id| *id += offset);
    }
}

/// The temporary buffers that hold the results of passes, which a chain's graph reads.
#[must_use = "the graph reads them until its last call is queued"]
pub(super) struct PassResults {
    /// Each buffer, with the place at which the graph reads it.
    buffers: Vec<(Place, DeviceVec<u32>)>,
}

impl Chain<'_> {
    /// The numbers of the passes that these nodes depend on, in order. The graph must not have
    /// failed.
    pub(super) fn passes_needed_by(&self, nodes: &[Id]) -> Vec<usize> {
        let mut roots = Ids::from_slice(nodes);
        let mut needed = Vec::new();
        for (number, pass) in self.passes.iter().enumerate().rev() {
            if self.graph.is_read_by(Place::Pass(number as u32), &roots) {
                needed.push(number);
                roots.extend_from_slice(&pass.fold.load);
            }
        }
        needed.reverse();
        needed
    }

    /// Runs each of these passes into a new buffer, and redirects later nodes to read that buffer.
    ///
    /// `roots` are the nodes that the caller will still evaluate. A buffer that neither they nor a
    /// later pass reads is freed early.
    pub(super) fn run_passes(&mut self, numbers: &[usize], roots: &[Id]) -> Result<PassResults> {
        let stream = self.stream;
        let mut results = PassResults { buffers: Vec::new() };
        for &number in numbers {
            let Pass { ref fold, ref layout, segments, ref kind, .. } = self.passes[number];
            let (count, work) = match *kind {
                PassKind::Scan(form) => (self.len, Work::Scan(form)),
                PassKind::Total { .. } => (segments.map_or(1, Segments::len), Work::Reduce),
            };
            let size = layout.bytes;
            let functions = fold.functions(layout.writes(&fold.result), layout.writes(&fold.item));
            let buffer = stream.produce::<u32>(count * size / 4, |words| {
                let span = words.span_mut_on(stream, "a pass's results")?;
                self.run(functions, vec![Output { span, size }], segments, work)
            })?;
            // SAFETY: `results` keeps the buffer until no node that is still to run reads it, and
            // the caller holds `results` until its last call is queued. Nothing writes the buffer
            // after this pass.
            let input = unsafe { self.graph.push_borrowed(buffer.span(), size) };
            let place = match *kind {
                PassKind::Scan(_) => Place::Input(input),
                PassKind::Total { segment, .. } => Place::Table(input, segment),
            };
            self.graph.redirect(Place::Pass(number as u32), place);
            results.buffers.push((place, buffer));

            let later_passes =
                self.passes_needed_by(roots).into_iter().map(|later| &self.passes[later]);
            let pending: Ids =
                later_passes.flat_map(|pass| &pass.fold.load).chain(roots).copied().collect();
            results.buffers.retain(|&(place, _)| self.graph.is_read_by(place, &pending));
        }
        Ok(results)
    }

    /// The functions of one kernel for these passes and then the chain's end, if the passes are all
    /// totals and suit that kernel. The chain ends with `reduction`, or else with its item.
    pub(super) fn fuse_totals(
        &mut self,
        numbers: &[usize],
        reduction: Option<&Fold>,
    ) -> Result<Option<Functions>> {
        let segments = self.checked_segments()?;
        let Chain { graph, passes, item, is_kept, .. } = self;
        let mut traced = Vec::new();
        for Pass { fold, result, segments, kind, .. } in
            numbers.iter().map(|&number| &passes[number])
        {
            let has_chains_segments =
                segments.map(std::ptr::from_ref) == self.segments.map(std::ptr::from_ref);
            let (PassKind::Total { carried, .. }, true) = (kind, has_chains_segments) else {
                return Ok(None);
            };
            traced.push(TracedStage { fold, carried, total: result });
        }
        if traced.is_empty() {
            return Ok(None);
        }
        let reduced: Ids =
            reduction.iter().flat_map(|fold| &fold.item).chain(&*is_kept).copied().collect();
        traced.extend(reduction.map(|fold| TracedStage { fold, carried: &reduced, total: &[] }));
        if !stages::suit_one_kernel(self.stream.device().backend(), &traced, &segments, self.len) {
            return Ok(None);
        }
        let ending = if reduction.is_some() { Ending::Reduction } else { Ending::Items(item) };
        Ok(graph.without_counting(|graph| stages::lower(graph, &traced, ending)))
    }
}
