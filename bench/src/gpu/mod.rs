//! The cases that run on a GPU.

mod baseline;
mod blas;
mod cliffs;
mod closures;
mod data;
mod device_lengths;
mod fold;
mod jobs;
mod programs;
#[allow(dead_code, reason = "the benchmark takes only the suite's graphs")]
#[path = "../../../tests/src/runtime.rs"]
mod runtime;
mod sample;
mod scale;
mod select;
mod shapes;
mod slices;
mod sort;
mod sort_cases;
mod timer;
mod top;
mod torch;
mod transfer;
mod transpose;
pub mod work;

use anyhow::Result;
use rocprim::{Device, Method, Stream};

use crate::report::{Report, Timing};
pub use timer::run_each_call_once;

/// Runs `$case::<T>` with each of the common element types.
macro_rules! for_common_types {
    ($case:ident($($argument:expr),*)) => {
        for case in [
            $case::<u32>, $case::<i32>, $case::<f32>, $case::<u64>, $case::<i64>, $case::<f64>,
            $case::<rocprim::f16>, $case::<rocprim::bf16>,
        ] {
            case($($argument),*)?;
        }
    };
}
use for_common_types;

struct Bench<'a> {
    report: &'a mut Report,
    device: Device,
    shrink: u32,
    method: Method,
}

impl Bench<'_> {
    /// 2^`power`, less what `--shrink` takes, and its name.
    fn len(&self, power: u32) -> (usize, String) {
        let power = power - self.shrink;
        (1 << power, format!("2^{power}"))
    }

    /// Each case has a new stream, so that what the stream holds afterwards is what the case took.
    fn case(
        &mut self,
        group: &str,
        case: &str,
        measure: impl FnOnce(&Stream) -> Result<Option<Timing>>,
    ) -> Result<()> {
        self.report.case(&self.device, group, case, || measure(&self.device.stream()?))
    }
}

pub fn run(report: &mut Report, shrink: u32, method: Method) -> Result<()> {
    let mut bench = Bench { report, device: Device::gpu(0)?, shrink, method };
    eprintln!("{}", bench.device);
    if let Some(tuning) = bench.device.tuning() {
        eprintln!("thresholds: {tuning}");
    }
    let mut torch = torch::Torch::default();
    sort_cases::run(&mut bench, &mut torch)?;
    fold::run(&mut bench)?;
    select::run(&mut bench)?;
    top::run(&mut bench, &mut torch)?;
    transpose::run(&mut bench, &mut torch)?;
    cliffs::run(&mut bench, &mut torch)?;
    device_lengths::run(&mut bench)?;
    closures::run(&mut bench)?;
    programs::run(&mut bench, &mut torch)?;
    sample::run(&mut bench)?;
    jobs::run(&mut bench, &mut torch)?;
    transfer::run(&mut bench)?;
    slices::run(&mut bench)?;
    scale::run(&mut bench)
}
