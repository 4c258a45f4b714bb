//! Generates a program's C++ source, for hipRTC and NVRTC. `shim/device/closure/closure.hpp` says
//! what the source must define.
//!
//! No name or text of the user's enters the source. Every number in it is a size, an offset or the
//! bits of a constant.

use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs};

use super::printer::type_name;
use super::traced::{Traced, Variable, define};
use super::{Algorithm, ElementLayout, Function, Place, Program, Stage};
use crate::{Error, Result};

const DUMP_VARIABLE: &str = "ROCPRIM_DUMP_CLOSURES";

/// A field of the C++ `Closure`. The number is an index into the program's inputs, outputs or host
/// values.
#[derive(Clone, Copy)]
pub(crate) enum Member {
    Input(usize),
    InputLength(usize),
    Output(usize),
    FaultFlags,
    HostValue(usize),
}

impl Program {
    /// The fields of the C++ `Closure`, in order. The widest fields come first, so there is no
    /// padding between them.
    pub(crate) fn members(&self) -> Vec<Member> {
        let mut host_values: Vec<usize> = (0..self.host_types.len()).collect();
        host_values.sort_by_key(|&number| Reverse(self.host_types[number].size));
        (0..self.inputs.len())
            .flat_map(|input| [Member::Input(input), Member::InputLength(input)])
            .chain((0..self.outputs.len()).map(Member::Output))
            .chain(self.can_fail().then_some(Member::FaultFlags))
            .chain(host_values.into_iter().map(Member::HostValue))
            .collect()
    }

    pub(crate) fn source(&self) -> String {
        let Self { item_bytes, vector_len, algorithm, is_reversed, .. } = self;
        let commutes = self.operator.commutes;
        let has_float_sum = !self.operator.float_sums.is_empty();
        let (input_bytes, cost) = (self.streamed_bytes(), self.cost());
        let particulars = match *algorithm {
            Algorithm::Histogram { sample } => {
                format!("    using Sample = {};\n", type_name(sample))
            }
            Algorithm::Totals { is_reduction } => format!(
                "    static constexpr unsigned stage_count = {};\n    static constexpr bool is_reduction = {is_reduction};\n",
                self.stages.len()
            ),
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
    static constexpr ClosureShape shape = {{{item_bytes}, {input_bytes}, {cost}, {vector_len}}};
    static constexpr bool commutes = {commutes};
    static constexpr bool has_float_sum = {has_float_sum};
    static constexpr bool is_reversed = {is_reversed};
    using Item = Packed<{item_bytes}, 4>;
{particulars}{members}
{functions}}};

}}  // namespace rocprim_shim

#include \"device/closure/{header}.hpp\"
"
        )
    }

    /// Writes the source to the folder that `ROCPRIM_DUMP_CLOSURES` names, if that variable is set.
    pub(crate) fn dump_if_asked(&self) -> Result<()> {
        let setting = env::var(DUMP_VARIABLE).unwrap_or_default();
        if setting.trim().is_empty() {
            return Ok(());
        }
        let (folder, source) = (Path::new(setting.trim()), self.source());
        let mut hasher = DefaultHasher::new();
        source.hash(&mut hasher);
        // The file's name records whether the crate asks the compiler for less optimisation, so
        // that the file can be compiled by hand in the same way.
        let effort = if self.is_slow_to_optimise() { "-hurried" } else { "" };
        let header = header_of(self.algorithm);
        let file = folder.join(format!("{header}-{:016x}{effort}.cpp", hasher.finish()));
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
            Member::FaultFlags => "AtomicU64* fault_flags".into(),
            Member::HostValue(n) => format!("{} host_{n}", type_name(self.host_types[n])),
        };
        format!("    {declaration};\n")
    }

    fn functions(&self) -> Vec<String> {
        let hints: Vec<String> = self
            .streamed_inputs()
            .map(|n| format!("vendor::prefetch(input_{n} + index);"))
            .collect();
        let mut functions = vec![define("void prefetch(size_t index)", &hints)];
        functions.extend(self.loads());
        let both = [Place::Left, Place::Right];
        if self.algorithm.folds() {
            functions.push(self.item_function("start", &self.start, &[]));
            functions.push(self.item_function("combine", &self.combine, &both));
        }
        if self.algorithm.takes_identity() {
            functions.push(self.item_function("identity", &self.identity, &[]));
        }
        if !self.test.writes.is_empty() {
            let test = self.traced("trace_of_test", &self.test, &both, "Packed<1, 1>");
            functions.push(define_returning(&test, "bool test", "result.words[0]"));
        }
        for (number, stage) in self.stages.iter().enumerate() {
            functions.extend(self.stage_functions(number, stage));
        }
        functions.extend(self.stores());
        functions
    }

    /// Describes a C++ function whose operands are `items`, and whose only result has the type
    /// `result`.
    fn traced<'a>(
        &self,
        name: &'a str,
        function: &'a Function,
        items: &[Place],
        result: &str,
    ) -> Traced<'a> {
        let name_of = |item| if item == Place::Left { "left" } else { "right" };
        Traced {
            name,
            function,
            operands: items.iter().map(|&item| Variable::new("Item", name_of(item))).collect(),
            places: items.iter().map(|&item| (item, name_of(item).to_owned())).collect(),
            results: vec![Variable::new(result, "result")],
            // Operands that do not fit the registers would be copied at each inlined call.
            is_inlined: function.inlining().is_inlined && !self.has_wide_accumulator(),
        }
    }

    /// Defines the C++ function `Item name(items...)`.
    fn item_function(&self, name: &str, function: &Function, items: &[Place]) -> String {
        let traced_name = format!("trace_of_{name}");
        let traced = self.traced(&traced_name, function, items, "Item");
        define_returning(&traced, &format!("Item {name}"), "result")
    }

    /// Defines the C++ functions of one stage. Each name is overloaded on the stage's number.
    fn stage_functions(&self, number: usize, stage: &Stage) -> Vec<String> {
        let accumulator = format!("Packed<{}, 4>", stage.accumulator_bytes);
        let tag = Variable::new(format!("StageNumber<{number}>"), "stage");
        let define_one = |name: &str, function, operands: &[(Place, &str)], result: &str| {
            let traced_name = format!("trace_of_{name}_{number}");
            let items: Vec<Place> = operands.iter().map(|&(item, _)| item).collect();
            let mut traced = self.traced(&traced_name, function, &items, result);
            for (variable, &(_, ty)) in traced.operands.iter_mut().zip(operands) {
                variable.ty = ty.into();
            }
            traced.operands.insert(0, tag.clone());
            if operands.iter().any(|&(_, ty)| ty == "Item") {
                traced.operands.push(Variable::new("size_t", "index"));
            }
            define_returning(&traced, &format!("{result} {name}"), "result")
        };
        let item = (Place::Left, "Item");
        let [left, right] = [Place::Left, Place::Right].map(|place| (place, &*accumulator));
        let (commutes, has_float_sum) =
            (stage.operator.commutes, !stage.operator.float_sums.is_empty());
        vec![
            format!(
                "    __device__ static StageFacts<{commutes}, {has_float_sum}> facts({});\n",
                tag.ty
            ),
            define_one("value", &stage.value, &[item], &accumulator),
            define_one("start", &stage.start, &[], &accumulator),
            define_one("identity", &stage.identity, &[], &accumulator),
            define_one("combine", &stage.combine, &[left, right], &accumulator),
            define_one("step", &stage.step, &[item, right], "Item"),
        ]
    }

    /// The buffers that `load` reads at the item's own index, each with its place, its C++ name and
    /// the layout of its elements.
    fn streamed(&self) -> Vec<(Place, String, ElementLayout)> {
        let input = |n: usize| (Place::Input(n as u32), format!("input_{n}"), self.inputs[n]);
        let mut streamed: Vec<_> = self.streamed_inputs().map(input).collect();
        if self.load.reads(Place::Replaced) {
            streamed.push((Place::Replaced, "output_0".into(), self.outputs[0]));
        }
        streamed
    }

    /// Defines the C++ functions that load items. `item_from` computes an item from the elements at
    /// its index. `load` and `load_vector` read those elements and call `item_from`.
    fn loads(&self) -> Vec<String> {
        let mut traced = self.traced("trace_of_load", &self.load, &[], "Item");
        traced.is_inlined |= self.loads_in_one_place();
        traced.operands.push(Variable::new("size_t", "index"));
        let mut buffers = Vec::new();
        for (place, buffer, layout) in self.streamed() {
            traced.operands.push(Variable::new(packed(layout), format!("{buffer}_element")));
            traced.places.push((place, format!("{buffer}_element")));
            buffers.push(buffer);
        }
        let each = |text: fn(&String) -> String| buffers.iter().map(text).collect::<Vec<_>>();
        let elements = each(|buffer| format!(", {buffer}_element")).concat();
        let mut lines = each(|buffer| format!("const auto {buffer}_element = {buffer}[index];"));
        lines.push(format!("return item_from(index{elements});"));
        let mut functions = vec![
            define_returning(&traced, "Item item_from", "result"),
            define("Item load(size_t index)", &lines),
        ];
        if self.algorithm.takes_vectors() {
            let reads = each(|buffer| {
                format!("const auto {buffer}_vector = read_vector<Len>({buffer} + first);")
            });
            let elements = each(|buffer| format!(", {buffer}_vector.at[j]")).concat();
            let step = format!("items[j] = item_from(first + j{elements});");
            let signature = "void load_vector(size_t first, Item (&items)[Len])";
            functions.push(define_for_vectors(signature, &reads, &step, &[]));
        }
        functions
    }

    /// Defines the C++ functions that store items. `trace_of_store` computes one element of each
    /// output from an item. `store` and `store_vector` call it and write those elements. `pass`
    /// does the same with `trace_of_pass`.
    fn stores(&self) -> Vec<String> {
        let each = |text: fn(usize, String) -> String| -> Vec<String> {
            self.outputs.iter().enumerate().map(|(n, &layout)| text(n, packed(layout))).collect()
        };
        let result = |(n, &layout)| Variable::new(packed(layout), format!("result_{n}"));
        let results: Vec<Variable> = self.outputs.iter().enumerate().map(result).collect();
        let define_writing = |traced: &Traced<'_>, signature: &str| {
            let write_results = each(|n, _| format!("output_{n}[index] = result_{n};"));
            let lines = [traced.declare_results(), vec![traced.call()], write_results].concat();
            traced.definition() + &define(signature, &lines)
        };

        let mut store = self.traced("trace_of_store", &self.store, &[Place::Left], "");
        store.operands.extend(["index", "segment_begin"].map(|name| Variable::new("size_t", name)));
        store.results.clone_from(&results);
        let mut functions = vec![define_writing(
            &store,
            "void store(size_t index, const Item& left, size_t segment_begin)",
        )];

        if self.algorithm.passes_gaps() {
            let operands = vec![Variable::new("size_t", "index")];
            let pass =
                Traced { operands, results, ..self.traced("trace_of_pass", &self.pass, &[], "") };
            functions.push(define_writing(&pass, "void pass(size_t index)"));
        }
        if self.algorithm.takes_vectors() {
            let results = each(|n, _| format!(", vector_{n}.at[j]")).concat();
            let vectors =
                each(|n, element| format!("ElementVector<{element}, Len> vector_{n} = {{}};"));
            let step = format!("trace_of_store(items[j], first + j, 0{results});");
            let writes = each(|n, _| format!("write_vector(output_{n} + first, vector_{n});"));
            let signature = "void store_vector(size_t first, const Item (&items)[Len])";
            functions.push(define_for_vectors(signature, &vectors, &step, &writes));
        }
        functions
    }
}

fn header_of(algorithm: Algorithm) -> &'static str {
    match algorithm {
        Algorithm::Collect => "collect",
        Algorithm::Select => "select",
        Algorithm::Reduce => "reduce",
        Algorithm::SinglePassScan => "single_pass_scan",
        Algorithm::SegmentedScan => "segmented_scan",
        Algorithm::ChunkedScan => "chunked_scan",
        Algorithm::Totals { .. } => "totals",
        Algorithm::Histogram { .. } => "histogram",
        Algorithm::SortByKey => "keys",
        Algorithm::SortBy => "merge_sort",
    }
}

/// Defines a traced function and its wrapper, `{type_and_name}(operands...)`. The wrapper calls the
/// traced function, and returns the expression `returned`.
fn define_returning(traced: &Traced<'_>, type_and_name: &str, returned: &str) -> String {
    let declare = |Variable { ty, name }: &Variable| format!("const {ty}& {name}");
    let parameters: Vec<String> = traced.operands.iter().map(declare).collect();
    let signature =
        format!("__attribute__((always_inline)) {type_and_name}({})", parameters.join(", "));
    let lines =
        [traced.declare_results(), vec![traced.call(), format!("return {returned};")]].concat();
    traced.definition() + &define(&signature, &lines)
}

/// Defines a template that runs the statement `step` for each element `j` of a vector. The lines
/// `before` and `after` surround that loop.
fn define_for_vectors(signature: &str, before: &[String], step: &str, after: &[String]) -> String {
    let for_each = ["#pragma unroll".into(), format!("for (unsigned j = 0; j < Len; ++j) {step}")];
    let lines = [before, &for_each, after].concat();
    format!("    template <unsigned Len>\n{}", define(signature, &lines))
}

fn packed(layout: ElementLayout) -> String {
    format!("Packed<{}, {}>", layout.size, layout.align)
}
