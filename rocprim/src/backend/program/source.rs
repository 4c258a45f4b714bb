//! A program as C++ for hipRTC and NVRTC. `shim/device/closure/closure.hpp` says what that must define.
//!
//! Every name in it is ours, and every number is a size, an offset or one of our constants.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs};

use super::{Algorithm, Binary, ElementLayout, Function, Node, Op, Place, Program, Unary, Write};
use crate::element::{Kind, Type};
use crate::{Error, Result};

const DUMP_VARIABLE: &str = "ROCPRIM_DUMP_CLOSURES";

/// A kernel calls a function in dozens of places. One with more operations is not copied into them, which
/// keeps the time to compile in proportion to its length.
const MOST_INLINED_OPERATIONS: usize = 192;

/// A field of the C++ `Closure`, with its number in the program's list.
#[derive(Clone, Copy)]
pub(crate) enum Member {
    Input(usize),
    InputLength(usize),
    Output(usize),
    HostValue(usize),
}

impl Program {
    /// The fields of the C++ `Closure`. The widest come first, so there is no padding between them.
    pub(crate) fn members(&self) -> Vec<Member> {
        let mut host_values: Vec<usize> = (0..self.host_types.len()).collect();
        host_values.sort_by_key(|&number| Reverse(self.host_types[number].size));
        (0..self.inputs.len())
            .flat_map(|input| [Member::Input(input), Member::InputLength(input)])
            .chain((0..self.outputs.len()).map(Member::Output))
            .chain(host_values.into_iter().map(Member::HostValue))
            .collect()
    }

    pub(crate) fn source(&self) -> String {
        let Self { item_bytes, run_len, algorithm, .. } = self;
        let commutes = *algorithm == Algorithm::Reduce { commutes: true };
        let (input_bytes, operations) = (self.streamed_bytes(), self.operations());
        let sample = match *algorithm {
            Algorithm::Histogram { sample } => {
                format!("    using Sample = {};\n", type_name(sample))
            }
            _ => String::new(),
        };
        let members: String =
            self.members().into_iter().map(|member| self.declare(member)).collect();
        let functions = self.functions().join("\n");
        let header = header_of(*algorithm);
        format!(
            "#define SHIM_HAS_CLOSURE
#include \"device/closure/closure.hpp\"

namespace rocprim_shim {{

struct Closure {{
    static constexpr ClosureShape shape = {{{item_bytes}, {input_bytes}, {operations}, {run_len}}};
    static constexpr bool commutes = {commutes};
    using Item = Packed<{item_bytes}, 4>;
{sample}{members}
{functions}}};

}}  // namespace rocprim_shim

#include \"device/closure/{header}.hpp\"
"
        )
    }

    /// Writes the source to the folder that `ROCPRIM_DUMP_CLOSURES` names, if it names one.
    pub(crate) fn dump_if_asked(&self) -> Result<()> {
        let setting = env::var(DUMP_VARIABLE).unwrap_or_default();
        if setting.trim().is_empty() {
            return Ok(());
        }
        let (folder, source) = (Path::new(setting.trim()), self.source());
        let mut hasher = DefaultHasher::new();
        source.hash(&mut hasher);
        let file =
            folder.join(format!("{}-{:016x}.cpp", header_of(self.algorithm), hasher.finish()));
        fs::create_dir_all(folder).and_then(|()| fs::write(&file, source)).map_err(|error| {
            Error::InvalidArgument(format!(
                "{DUMP_VARIABLE}: {} cannot be written: {error}",
                file.display()
            ))
        })
    }

    fn declare(&self, member: Member) -> String {
        let declaration = match member {
            Member::Input(n) => format!("const {}* input_{n}", packed(self.inputs[n])),
            Member::InputLength(n) => format!("size_t input_{n}_len"),
            Member::Output(n) => format!("{}* output_{n}", packed(self.outputs[n])),
            Member::HostValue(n) => format!("{} host_{n}", type_name(self.host_types[n])),
        };
        format!("    {declaration};\n")
    }

    fn functions(&self) -> Vec<String> {
        let hints = self.streamed_inputs().map(|n| format!("vendor::prefetch(input_{n} + index);"));
        let mut functions = vec![define("void prefetch(size_t index)", hints.collect())];
        functions.extend(self.loads());
        if matches!(
            self.algorithm,
            Algorithm::Reduce { .. } | Algorithm::SinglePassScan | Algorithm::ChunkedScan
        ) {
            functions.push(define_item("Item identity()", &self.identity, &[]));
            functions.push(define_item("Item combine(Item left, Item right)", &self.combine, &[]));
        }
        if let Some(result) = self.test.writes.first() {
            let lines = [statements(&self.test, &[]), vec![format!("return v{};", result.node)]];
            functions.push(define_traced(
                "bool test(Item left, Item right)",
                &self.test,
                lines.concat(),
            ));
        }
        functions.extend(self.stores());
        functions
    }

    /// The buffers that `load` reads at its own index.
    fn streamed(&self) -> Vec<Streamed> {
        let input = |n: usize| Streamed {
            place: Place::Input(n as u32),
            buffer: format!("input_{n}"),
            layout: self.inputs[n],
        };
        let mut streamed: Vec<Streamed> = self.streamed_inputs().map(input).collect();
        if self.load.reads(Place::Replaced) {
            streamed.push(Streamed {
                place: Place::Replaced,
                buffer: "output_0".into(),
                layout: self.outputs[0],
            });
        }
        streamed
    }

    /// `item_from` makes an item of the elements at its index, which the others read.
    fn loads(&self) -> Vec<String> {
        let streamed = self.streamed();
        let each = |text: fn(&Streamed) -> String| streamed.iter().map(text).collect::<Vec<_>>();
        let parameters = each(|s| format!(", {} {}_element", packed(s.layout), s.buffer)).concat();
        let elements = each(|s| format!(", {}[index]", s.buffer)).concat();
        let mut functions = vec![
            define_item(
                &format!("Item item_from(size_t index{parameters})"),
                &self.load,
                &streamed,
            ),
            define("Item load(size_t index)", vec![format!("return item_from(index{elements});")]),
        ];
        if self.algorithm.takes_runs() {
            let mut lines =
                each(|s| format!("const auto {0}_run = read_run<Len>({0} + first);", s.buffer));
            let elements = each(|s| format!(", {}_run.at[j]", s.buffer)).concat();
            lines.extend(for_each_of_run(&format!("items[j] = item_from(first + j{elements});")));
            functions
                .push(define_for_runs("void load_run(size_t first, Item (&items)[Len])", lines));
        }
        functions
    }

    /// `results_of` makes an element of each output from an item, and the others write those.
    fn stores(&self) -> Vec<String> {
        let each = |text: fn(usize, String) -> String| -> Vec<String> {
            self.outputs.iter().enumerate().map(|(n, &layout)| text(n, packed(layout))).collect()
        };
        let parameters = each(|n, element| format!(", {element}& result_{n}")).concat();
        let signature =
            format!("void results_of(size_t index, Item left, size_t segment_begin{parameters})");
        let set = |write: &Write| {
            format!("result_{}.set<{}>(v{});", write.output, write.offset, write.node)
        };
        let lines = [statements(&self.store, &[]), self.store.writes.iter().map(set).collect()];
        let mut functions = vec![define_traced(&signature, &self.store, lines.concat())];

        let results = each(|n, _| format!(", result_{n}")).concat();
        let mut lines = each(|n, element| format!("{element} result_{n} = {{}};"));
        lines.push(format!("results_of(index, item, segment_begin{results});"));
        lines.extend(each(|n, _| format!("output_{n}[index] = result_{n};")));
        functions.push(define("void store(size_t index, Item item, size_t segment_begin)", lines));

        if self.algorithm.takes_runs() {
            let results = each(|n, _| format!(", run_{n}.at[j]")).concat();
            let mut lines = each(|n, element| format!("Run<{element}, Len> run_{n} = {{}};"));
            lines.extend(for_each_of_run(&format!("results_of(first + j, items[j], 0{results});")));
            lines.extend(each(|n, _| format!("write_run(output_{n} + first, run_{n});")));
            functions.push(define_for_runs(
                "void store_run(size_t first, const Item (&items)[Len])",
                lines,
            ));
        }
        functions
    }
}

/// A buffer whose element a function is given, as `{buffer}_element`.
struct Streamed {
    place: Place,
    buffer: String,
    layout: ElementLayout,
}

fn header_of(algorithm: Algorithm) -> &'static str {
    match algorithm {
        Algorithm::Collect => "collect",
        Algorithm::Select => "select",
        Algorithm::Reduce { .. } => "reduce",
        Algorithm::SinglePassScan => "single_pass_scan",
        Algorithm::ChunkedScan => "chunked_scan",
        Algorithm::Histogram { .. } => "histogram",
        Algorithm::SortByKey => "keys",
        Algorithm::SortBy => "merge_sort",
    }
}

fn define(signature: &str, lines: Vec<String>) -> String {
    let body: String = lines.iter().map(|line| format!("        {line}\n")).collect();
    format!("    __device__ {signature} const {{\n{body}    }}\n")
}

fn define_for_runs(signature: &str, lines: Vec<String>) -> String {
    format!("    template <unsigned Len>\n{}", define(signature, lines))
}

fn for_each_of_run(statement: &str) -> [String; 2] {
    ["#pragma unroll".into(), format!("for (unsigned j = 0; j < Len; ++j) {statement}")]
}

/// For a function whose lines are those of a trace.
fn define_traced(signature: &str, function: &Function, lines: Vec<String>) -> String {
    let is_long = function.operations() > MOST_INLINED_OPERATIONS;
    let attribute = if is_long { "noinline" } else { "always_inline" };
    define(&format!("__attribute__(({attribute})) {signature}"), lines)
}

fn define_item(signature: &str, function: &Function, given: &[Streamed]) -> String {
    let mut lines = statements(function, given);
    lines.push("Item item = {};".to_owned());
    lines.extend(
        function.writes.iter().map(|write| format!("item.set<{}>(v{});", write.offset, write.node)),
    );
    lines.push("return item;".to_owned());
    define_traced(signature, function, lines)
}

/// Node n becomes the constant `vn`. An element that is not given is loaded once, before the first of its fields.
fn statements(function: &Function, given: &[Streamed]) -> Vec<String> {
    let mut lines = Vec::new();
    let mut places =
        HashMap::from([(Place::Left, "left".to_owned()), (Place::Right, "right".to_owned())]);
    places.extend(given.iter().map(|given| (given.place, format!("{}_element", given.buffer))));
    for (id, node) in function.nodes.iter().enumerate() {
        if let Op::Field(place, _) = node.op {
            places.entry(place).or_insert_with(|| {
                lines.push(format!("const auto element_{id} = {};", load_element(place)));
                format!("element_{id}")
            });
        }
        lines.push(format!("const {} v{id} = {};", type_name(node.ty), expression(node, &places)));
    }
    lines
}

fn load_element(place: Place) -> String {
    match place {
        Place::Input(n) => format!("input_{n}[index]"),
        Place::Table(n, index) => format!("read_within(input_{n}, input_{n}_len, v{index})"),
        _ => unreachable!("{place:?} is not an input"),
    }
}

fn expression(node: &Node, places: &HashMap<Place, String>) -> String {
    let ty = type_name(node.ty);
    match node.op {
        Op::Index => "index".into(),
        Op::SegmentBegin => "segment_begin".into(),
        Op::Constant(word) => format!("op::from_bits<{ty}>({:#x})", word & node.ty.mask()),
        Op::Host(n) => format!("host_{n}"),
        Op::Length(n) => format!("input_{n}_len"),
        Op::Field(place, offset) => format!("{}.get<{ty}, {offset}>()", places[&place]),
        Op::Unary(op, a) => format!("op::{}(v{a})", unary_name(op)),
        Op::Binary(op, a, b) => format!("op::{}(v{a}, v{b})", binary_name(op)),
        Op::MultiplyAdd(a, b, c) => format!("op::multiply_add(v{a}, v{b}, v{c})"),
        Op::Select(condition, a, b) => format!("op::select(v{condition}, v{a}, v{b})"),
        Op::Cast(a) => format!("op::cast<{ty}>(v{a})"),
        Op::Reinterpret(a) => format!("bit_cast<{ty}>(v{a})"),
    }
}

fn packed(layout: ElementLayout) -> String {
    format!("Packed<{}, {}>", layout.size, layout.align)
}

fn type_name(ty: Type) -> String {
    match (ty.kind, ty.size) {
        (Kind::Unsigned, _) => format!("uint{}_t", ty.bits()),
        (Kind::Signed, _) => format!("int{}_t", ty.bits()),
        (Kind::Float(_), 4) => "float".into(),
        (Kind::Float(_), 8) => "double".into(),
        (Kind::Float(_), _) => ty.name.to_uppercase(),
    }
}

fn unary_name(op: Unary) -> &'static str {
    match op {
        Unary::Negate => "negate",
        Unary::Absolute => "absolute",
        Unary::CountOnes => "count_ones",
        Unary::LeadingZeros => "leading_zeros",
        Unary::TrailingZeros => "trailing_zeros",
        Unary::SquareRoot => "square_root",
        Unary::RoundDown => "round_down",
        Unary::RoundUp => "round_up",
        Unary::RoundHalfAway => "round_half_away",
        Unary::Exponential => "exponential",
        Unary::Logarithm => "logarithm",
        Unary::HyperbolicTangent => "hyperbolic_tangent",
    }
}

fn binary_name(op: Binary) -> &'static str {
    match op {
        Binary::Add => "add",
        Binary::Subtract => "subtract",
        Binary::Multiply => "multiply",
        Binary::Divide => "divide",
        Binary::Minimum => "minimum",
        Binary::Maximum => "maximum",
        Binary::Less => "less",
        Binary::LessOrEqual => "less_or_equal",
        Binary::Equal => "equal",
        Binary::Remainder => "remainder",
        Binary::And => "bit_and",
        Binary::Or => "bit_or",
        Binary::Xor => "bit_xor",
        Binary::ShiftLeft => "shift_left",
        Binary::ShiftRight => "shift_right",
        Binary::RotateLeft => "rotate_left",
        Binary::Power => "power",
    }
}
