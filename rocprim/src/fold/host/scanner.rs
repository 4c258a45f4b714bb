//! The sequential scan of some elements, which every scan on the CPU comes down to.

use super::operators::Fold;
use crate::Element;

#[derive(Clone, Copy)]
pub(super) struct Scanner<F> {
    pub fold: F,
    pub is_exclusive: bool,
    pub is_reversed: bool,
}

impl<F: Fold> Scanner<F> {
    /// Visits the items in the scan's direction.
    #[inline(always)]
    pub(super) fn visit<I>(
        self,
        items: impl DoubleEndedIterator<Item = I>,
        mut visit: impl FnMut(I),
    ) {
        if self.is_reversed {
            for item in items.rev() {
                visit(item);
            }
        } else {
            for item in items {
                visit(item);
            }
        }
    }

    /// Folds an element into `total`, and returns the running total that belongs at the element's place.
    #[inline(always)]
    pub(super) fn step<T: Element>(self, total: &mut F::Total, element: T) -> F::Total {
        let before = *total;
        *total = self.fold.join(before, self.fold.load(element));
        if self.is_exclusive { before } else { *total }
    }

    /// Scans from `total`, and passes each running total through `finish` before it is stored. Returns the
    /// last total.
    #[inline]
    pub(super) fn scan<'a, T: Element>(
        self,
        elements: impl DoubleEndedIterator<Item = &'a mut T>,
        mut total: F::Total,
        finish: impl Fn(F::Total) -> F::Total,
    ) -> F::Total {
        self.visit(
            elements,
            #[inline(always)]
            |element| {
                *element = self.fold.store(finish(self.step(&mut total, *element)));
            },
        );
        total
    }
}
