//! Selection.

use super::{HostJob, integer_writer, mover};
use crate::backend::jobs::SelectJob;
use crate::element::with_type;
use crate::{Element, Result};

fn select<T: Element>(job: SelectJob<'_>) {
    let (tested, scalar) = (job.tested.span.host::<T>(), T::from_word(job.scalar));
    let those_that = |pass: bool| {
        (0..tested.len())
            .filter(move |&i| job.compare.passes(tested[i].partial_cmp(&scalar)) == pass)
    };
    job.count.host()[0] = those_that(true).count() as u64;
    if let Some(mut move_one) = job.payload.map(mover) {
        let rest = those_that(false).take_while(|_| job.partition);
        those_that(true).chain(rest).enumerate().for_each(|(to, from)| move_one(to, from));
    }
    if let Some(mut write) = job.indices.map(integer_writer) {
        those_that(true).enumerate().for_each(|(to, i)| write(to, i as u64));
    }
}

impl HostJob for SelectJob<'_> {
    fn run_on_host(self) -> Result<()> {
        with_type!(self.tested.element, T => select::<T>(self));
        Ok(())
    }
}
