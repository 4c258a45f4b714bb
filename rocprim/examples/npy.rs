//! Sorts, scans or reduces a NumPy `.npy` file, or takes its top-k, whole or by row.
//!
//! ```text
//! cargo run --release --example npy -- argsort --rows --descending logits.npy order.npy
//! cargo run --release --example npy -- top -k 50 --rows logits.npy best.npy
//! cargo run --release --example npy -- sort --memory-limit 2GiB huge.npy sorted.npy
//! ```

use std::fmt::Debug;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use bytesize::ByteSize;
use clap::{Parser, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};
use npyz::{
    AutoSerialize, DType, Deserialize, NpyFile, Order, TypeChar, WriteOptions, WriterBuilder,
};
use rocprim::op::{Extremum, Max, Min, Operator, Product, Sum};
use rocprim::{Device, DeviceVec, Element, Method, Segments, SliceSorter, Sort, f16};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Action {
    Sort,
    Argsort,
    /// The k greatest, the greatest first.
    Top,
    /// The indices of those.
    Argtop,
    Scan,
    Reduce,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Op {
    Sum,
    Product,
    Min,
    Max,
    Argmin,
    Argmax,
}

/// Takes a method's name in any letter case, and with any separators.
fn method(text: &str) -> Result<Method, String> {
    use Method::{
        Auto, Counting, Distribution, Merge, Network, Prefix, Radix, RowByRow, SampleSort, Select,
    };
    let all =
        [Auto, Radix, Merge, Network, Counting, Prefix, RowByRow, Select, Distribution, SampleSort];
    let letters: String = text.chars().filter(char::is_ascii_alphanumeric).collect();
    let is_named = |method: &Method| format!("{method:?}").eq_ignore_ascii_case(&letters);
    all.into_iter().find(is_named).ok_or_else(|| format!("the methods are {all:?}"))
}

/// Sorts, scans or reduces a NumPy .npy file of integers or floats, or takes its top-k.
#[derive(Parser)]
struct Arguments {
    #[arg(ignore_case = true)]
    action: Action,
    input: PathBuf,
    /// Where to save the result. Without it, the start of the result is printed.
    output: Option<PathBuf>,
    /// Work along the last axis, not on the flattened array.
    #[arg(long)]
    rows: bool,
    /// Sort the greatest first.
    #[arg(long)]
    descending: bool,
    /// How many `top` and `argtop` take.
    #[arg(short)]
    k: Option<usize>,
    /// How to sort or select, such as radix or network. Each gives the same result. [default: auto]
    #[arg(long, value_parser = method)]
    method: Option<Method>,
    /// The operator of a scan or a reduction. As in NumPy, integers are added and multiplied in 64 bits. [default: sum]
    #[arg(long, ignore_case = true)]
    op: Option<Op>,
    /// The most of the device's memory that a `sort` of the flattened array takes, such as 2GiB. [default: what is free]
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| text.trim().parse::<ByteSize>())]
    memory_limit: Option<ByteSize>,
}

impl Arguments {
    /// Whether the array may be larger than the device.
    fn sorts_in_chunks(&self) -> bool {
        self.action == Action::Sort && !self.rows && self.method.is_none()
    }
}

const PRINTED_LEN: usize = 10;

fn print_start(result: &[impl Debug], shape: &[usize]) {
    println!("shape {shape:?}, starting {:?}", &result[..result.len().min(PRINTED_LEN)]);
}

fn save<T: Number>(result: Vec<T>, shape: &[usize], path: &Path) -> Result<()> {
    let shape: Vec<u64> = shape.iter().map(|&len| len as u64).collect();
    let write = |file: &File| {
        let options = WriteOptions::<T>::new().default_dtype().shape(&shape);
        let mut writer = options.writer(BufWriter::new(file)).begin_nd()?;
        writer.extend(result)?;
        writer.finish()
    };
    replace_file(path, write).with_context(|| format!("cannot write {}", path.display()))
}

/// The old file, which may be the input, stays whole until the new one is.
fn replace_file(path: &Path, write: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    // A link stays, and the file that it names is replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&path).ok();
    if let Some(old) = &old {
        // A rename would not ask for the right to write the old file.
        let file = File::options().write(true).open(&path)?;
        if !old.is_file() {
            return write(&file);
        }
    }
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    let new = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    write(new.as_file())?;
    new.as_file().sync_all()?;
    new.persist(path)?;
    Ok(())
}

fn sort_in_chunks<T: Number>(
    arguments: &Arguments,
    device: Device,
    mut data: Vec<T>,
) -> Result<()> {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left")?;
    let bar = ProgressBar::new(1000).with_style(style);
    let mut sorter = SliceSorter::new(&[device])
        .nans_last()
        .progress(|share| bar.set_position((share * 1000.0) as u64));
    if arguments.descending {
        sorter = sorter.descending();
    }
    if let Some(limit) = arguments.memory_limit {
        sorter = sorter.memory_limit(limit.as_u64().try_into()?);
    }
    sorter.sort(&mut data)?;
    bar.finish_and_clear();
    let shape = [data.len()];
    let Some(path) = &arguments.output else {
        print_start(&data, &shape);
        return Ok(());
    };
    save(data, &shape, path)
}

trait Number: Element + Deserialize + AutoSerialize {
    /// The type of its sums and products.
    type Total: Number + From<Self>;
}

macro_rules! numbers {
    ($($total:ty: $($t:ty),*;)*) => {$($(
        impl Number for $t {
            type Total = $total;
        }
    )*)*};
}

numbers! {
    u64: u8, u16, u32, u64;
    i64: i8, i16, i32, i64;
    f16: f16;
    f32: f32;
    f64: f64;
}

/// Rearranges a column-major array, in which the first axis varies fastest.
fn row_major<T: Copy>(data: &[T], shape: &[usize]) -> Vec<T> {
    let stored = |mut index: usize| {
        shape.iter().rev().fold(0, |at, &len| {
            let along = index % len;
            index /= len;
            at * len + along
        })
    };
    (0..data.len()).map(|index| data[stored(index)]).collect()
}

struct Job<'a, T> {
    arguments: &'a Arguments,
    data: DeviceVec<T>,
    segments: Segments,
    /// The shape of the array of segments.
    outer_shape: Vec<usize>,
    segment_len: usize,
}

impl<T: Number> Job<'_, T> {
    fn result_shape(&self) -> Vec<usize> {
        let last_axis = match self.arguments.action {
            Action::Reduce => None,
            Action::Top | Action::Argtop => self.arguments.k,
            Action::Sort | Action::Argsort | Action::Scan => Some(self.segment_len),
        };
        self.outer_shape.iter().copied().chain(last_axis).collect()
    }

    fn finish<R: Number + Debug>(&self, result: &DeviceVec<R>) -> Result<()> {
        let shape = self.result_shape();
        let Some(path) = &self.arguments.output else {
            print_start(&result.slice(..result.len().min(PRINTED_LEN)).to_vec()?, &shape);
            return Ok(());
        };
        save(result.to_vec()?, &shape, path)
    }

    fn fold(&self, op: impl Operator<T, Output: Number>) -> Result<()> {
        let stream = self.data.stream();
        self.finish(&match self.arguments.action {
            Action::Scan => stream.scan(op).within(&self.segments).inclusive(&self.data)?,
            _ => stream.reduce(op).within(&self.segments).run(&self.data)?,
        })
    }

    fn position(&self, op: impl Operator<T> + Extremum) -> Result<()> {
        ensure!(self.arguments.action == Action::Reduce, "argmin and argmax go with `reduce`");
        let (stream, count) = (self.data.stream(), self.segments.len());
        let (mut indices, mut winners) = (stream.zeros::<i64>(count)?, stream.zeros(count)?);
        stream.reduce(op).within(&self.segments).arg_into(
            &self.data,
            &mut indices,
            &mut winners,
        )?;
        self.finish(&indices)
    }

    fn sort(&self) -> Sort<'_> {
        let method = self.arguments.method.unwrap_or_default();
        self.data.stream().sort().nans_last().within(&self.segments).method(method)
    }

    fn top(&self) -> Result<()> {
        let k = self.arguments.k.context("`top` and `argtop` need -k")?;
        ensure!(
            k <= self.segment_len,
            "-k is {k}, but there are {} to take from",
            self.segment_len
        );
        let (stream, count) = (self.data.stream(), self.segments.len() * k);
        let (mut best, mut indices) = (stream.zeros(count)?, stream.zeros::<i64>(count)?);
        self.sort().descending().top_into(k, &self.data, &mut best, &mut indices)?;
        if self.arguments.action == Action::Top {
            self.finish(&best)
        } else {
            self.finish(&indices)
        }
    }

    fn run(&self) -> Result<()> {
        let op = self.arguments.op.unwrap_or(Op::Sum);
        let picks_one =
            self.arguments.action == Action::Reduce && !matches!(op, Op::Sum | Op::Product);
        ensure!(!picks_one || self.segment_len > 0, "there is no least or greatest of no elements");
        let stream = self.data.stream();
        let sort = if self.arguments.descending { self.sort().descending() } else { self.sort() };
        match (self.arguments.action, op) {
            (Action::Sort, _) => self.finish(&sort.sorted_keys(&self.data)?),
            (Action::Argsort, _) => {
                let mut indices = stream.zeros::<i64>(self.data.len())?;
                sort.indices_into(&self.data, &mut indices)?;
                self.finish(&indices)
            }
            (Action::Top | Action::Argtop, _) => self.top(),
            (_, Op::Sum) => self.fold(Sum.widen::<T::Total>()),
            (_, Op::Product) => self.fold(Product.widen::<T::Total>()),
            (_, Op::Min) => self.fold(Min),
            (_, Op::Max) => self.fold(Max),
            (_, Op::Argmin) => self.position(Min),
            (_, Op::Argmax) => self.position(Max),
        }
    }
}

fn process<T: Number>(arguments: &Arguments, file: NpyFile<BufReader<File>>) -> Result<()> {
    let (shape, order): (Vec<usize>, _) =
        (file.shape().iter().map(|&len| len as usize).collect(), file.order());
    // As in NumPy, an axis of no length does not excuse the others.
    let mut lengths = shape.iter().map(|&len| len.max(1));
    let bytes = lengths.try_fold(size_of::<T>(), usize::checked_mul);
    ensure!(
        bytes.is_some_and(|bytes| isize::try_from(bytes).is_ok()),
        "its shape {shape:?} is too large"
    );
    // Grown as it is read, since a damaged header may claim any length.
    let mut data = Vec::new();
    for element in file.data::<T>()? {
        data.push(element.with_context(|| {
            format!("it ends after {} elements, short of its shape {shape:?}", data.len())
        })?);
    }
    if order == Order::Fortran {
        data = row_major(&data, &shape);
    }
    let (segment_len, outer_shape) = match shape.split_last().filter(|_| arguments.rows) {
        Some((&len, outer)) => (len, outer.to_vec()),
        None => (data.len(), Vec::new()),
    };
    let segments = Segments::rows(outer_shape.iter().product(), segment_len)?;
    let device = Device::best()?;
    eprintln!("{shape:?} on {device}");
    if arguments.sorts_in_chunks() {
        return sort_in_chunks(arguments, device, data);
    }
    let data = device.stream()?.upload(&data)?;
    Job { arguments, data, segments, outer_shape, segment_len }.run()
}

fn run(arguments: &Arguments) -> Result<()> {
    let sorting = matches!(arguments.action, Action::Sort | Action::Argsort);
    ensure!(sorting || !arguments.descending, "--descending goes with `sort` and `argsort`");
    let selecting = matches!(arguments.action, Action::Top | Action::Argtop);
    let folding = !sorting && !selecting;
    ensure!(selecting || arguments.k.is_none(), "-k goes with `top` and `argtop`");
    ensure!(!folding || arguments.method.is_none(), "--method does not go with `scan` or `reduce`");
    ensure!(folding || arguments.op.is_none(), "--op goes with `scan` and `reduce`");
    ensure!(
        arguments.sorts_in_chunks() || arguments.memory_limit.is_none(),
        "--memory-limit goes with `sort`, and not with --rows or --method"
    );
    let mut reader = BufReader::new(File::open(&arguments.input).context("cannot read it")?);
    let is_archive = reader.fill_buf().context("cannot read it")?.starts_with(b"PK");
    ensure!(!is_archive, "it is an .npz archive: save the one array with numpy.save");
    let file = NpyFile::new(reader).context("it is not a valid .npy file")?;
    let dtype = file.dtype();
    let element = if let DType::Plain(plain) = &dtype {
        Some((plain.type_char(), plain.size_field()))
    } else {
        None
    };
    let process = match element {
        Some((TypeChar::Uint, 1)) => process::<u8>,
        Some((TypeChar::Uint, 2)) => process::<u16>,
        Some((TypeChar::Uint, 4)) => process::<u32>,
        Some((TypeChar::Uint, 8)) => process::<u64>,
        Some((TypeChar::Int, 1)) => process::<i8>,
        Some((TypeChar::Int, 2)) => process::<i16>,
        Some((TypeChar::Int, 4)) => process::<i32>,
        Some((TypeChar::Int, 8)) => process::<i64>,
        Some((TypeChar::Float, 2)) => process::<f16>,
        Some((TypeChar::Float, 4)) => process::<f32>,
        Some((TypeChar::Float, 8)) => process::<f64>,
        _ => bail!(
            "its dtype is {}: convert it with astype to integers or floats of up to 64 bits",
            dtype.descr()
        ),
    };
    process(arguments, file)
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = run(&arguments);
    if let Err(error) = &result {
        eprintln!("npy: {}: {error:#}", arguments.input.display());
    }
    if result.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
