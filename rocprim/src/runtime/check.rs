//! Checks of the data that a call is given, such as the order of its keys.

use super::mailbox::Alarm;
use crate::{Result, Stream};

/// A check that runs on the data's device. Each way to run the check waits once, unless the check fails.
pub(crate) trait Check: Sized {
    fn stream(&self) -> &Stream;

    /// Queues the check, which raises the alarm if the data is bad.
    fn queue(&self, alarm: Alarm<'_>) -> Result<()>;

    /// Returns the error that names the first bad element, if there is one. Waits.
    fn find_fault(&self) -> Result<()>;

    fn run(self) -> Result<()> {
        self.run_around(|| Ok(()))
    }

    /// Queues the check and then `work`. On a GPU, `work` may run on bad data, so it must write only to a
    /// buffer that an error discards.
    fn run_around(self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        self.run_by(|alarm| {
            self.queue(alarm)?;
            if alarm.is_raised() { Ok(()) } else { work() }
        })
    }

    /// Leaves the check to `work`, which must raise the alarm if the data is bad.
    fn run_by(&self, work: impl FnOnce(Alarm<'_>) -> Result<()>) -> Result<()> {
        if self.stream().is_alarmed_by(work)? { self.find_fault() } else { Ok(()) }
    }
}
