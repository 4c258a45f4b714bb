//! Scans: the input is converted into the output, which is then scanned in place.

use super::Host;
use super::fold::{Fold, with_fold};
use super::segments::Ranges;
use crate::backend::{FoldPlan, Scanning};
use crate::element::with_type;
use crate::memory::{Span, SpanMut};
use crate::{Element, Result};

fn widen<T: Element, W: Element>(input: &[T], output: &mut [W]) {
    for (wide, &element) in output.iter_mut().zip(input) {
        *wide = if W::TYPE.is_float() {
            W::from_float(element.to_float())
        } else {
            W::from_word(element.to_word())
        };
    }
}

fn scan<T: Element>(plan: &FoldPlan, fold: impl Fold, data: &mut [T], initial: Option<&[u8]>) {
    let initial = initial.map(|bytes| fold.load::<T>(bytemuck::pod_read_unaligned(bytes)));
    Ranges::new(&plan.segments).for_each(data, |_, part| {
        let mut total = initial.unwrap_or(fold.identity());
        for element in part {
            let before = total;
            total = fold.join(total, fold.load(*element));
            *element = fold.store(if initial.is_some() { before } else { total });
        }
    });
}

impl Scanning for Host {
    fn scan(
        &self,
        plan: &FoldPlan,
        input: Option<Span<'_>>,
        output: SpanMut<'_>,
        initial: Option<&[u8]>,
    ) -> Result<()> {
        with_type!(plan.output, W => {
            let data = output.host::<W>();
            match input {
                Some(input) if plan.input == plan.output => data.copy_from_slice(input.host()),
                Some(input) => with_type!(plan.input, T => widen::<T, W>(input.host(), data)),
                None => {}
            }
            with_fold!(plan, fold => scan(plan, fold, data, initial));
        });
        Ok(())
    }
}
