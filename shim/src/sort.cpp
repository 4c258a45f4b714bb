// Sorts: chooses a path for the keys and the values. sort/cells.hpp says which vendor sorts exist.
#include "algorithms.hpp"
#include "kernels/digit_sort.hpp"
#include "kernels/indices.hpp"
#include "sort/cells.hpp"

namespace rocprim_shim::sorting {
namespace {

// The keys or the values.
struct Column {
    const char* input;
    char *output, *spare;
    size_t size;

    static Column of(rocprim_shim_sort_buffers b, size_t size) {
        if (size == 0) return {};
        return {static_cast<const char*>(b.input), static_cast<char*>(b.output), static_cast<char*>(b.spare),
                size};
    }
    Column from(size_t element) const {
        return {input + element * size, output + element * size, spare ? spare + element * size : nullptr,
                size};
    }
};

struct Job {
    Type key_type;
    rocprim_shim_method method;
    bool descending;
    Bits bits;
    size_t len;
    Segments segments;
    Column keys, values;

    Cell cell() const { return {format_of(key_type).kind, keys.size, values.size, descending}; }
    bool whole() const { return segments.is_whole(len); }
    bool all_bits() const { return bits.end - bits.begin == 8 * keys.size; }
    // The same job on some of the elements, as one segment.
    Job part(size_t begin, size_t end) const {
        return {key_type,         method,
                descending,       bits,
                end - begin,      Segments::of(nullptr, end - begin),
                keys.from(begin), values.from(begin)};
    }
    Buffers input_to_output() const {
        return {const_cast<char*>(keys.input), keys.output, const_cast<char*>(values.input), values.output,
                false};
    }
};

void sort(Call& call, Job job);

void copy_input(Call& call, const Job& job) {
    for (const Column& column : {job.keys, job.values})
        call.copy(column.output, column.input, job.len * column.size);
}

// Has `passes` sort the outputs, back and forth with the spares, and say whether it ended in the spares.
template <class Passes>
bool ping_pong(Call& call, Job& job, Passes passes) {
    for (Column* column : {&job.keys, &job.values}) {
        if (!column->spare) column->spare = call.take(job.len, column->size);
        // No pass writes the gaps, and the whole of a spare may be copied back.
        if (job.segments.has_gaps(job.len)) call.copy(column->spare, column->output, job.len * column->size);
    }
    return passes(Buffers{job.keys.output, job.keys.spare, job.values.output, job.values.spare, true});
}

void copy_back(Call& call, const Job& job, const Column& column) {
    call.copy(column.output, column.spare, job.len * column.size);
}

// A reversible change of the keys that lets a base cell sort them: invert some bits, then rotate right.
template <class W>
struct Recode {
    const W* keys;
    W flip;
    unsigned rotate;
    bool undo;

    __device__ W operator()(size_t i) const {
        constexpr unsigned width = 8 * sizeof(W);
        const unsigned by = undo ? (width - rotate) % width : rotate;
        const W key = undo ? keys[i] : W(keys[i] ^ flip);
        const W rotated = W(key >> by | key << (width - by) % width);
        return undo ? W(rotated ^ flip) : rotated;
    }
};

void recode(Call& call, const Job& job, void* to, const void* from, unsigned rotate, bool undo) {
    const auto order = Order<uint64_t>::of(job.key_type, job.descending);
    // Negating floats reverses their order, and keeps the zeros equal.
    const uint64_t flip = order.sign ? (job.descending ? order.sign : 0) : order.flip;
    with_word(job.keys.size, [&](auto word) {
        using W = decltype(word);
        kernels::map(call, job.len, Recode<W>{static_cast<const W*>(from), W(flip), rotate, undo},
                     kernels::StoreTo<W>{static_cast<W*>(to)});
    });
}

void vendor_radix(Call& call, Job job) {
    const bool whole = job.whole();
    const bool bits_work = vendor::sorts_bit_range(job.bits.begin, job.bits.end, unsigned(8 * job.keys.size));
    const bool has_cell =
        whole ? has_radix_cell(job.cell()) && job.len <= INT32_MAX : has_segmented_cell(job.cell());
    const bool direct = bits_work && (has_cell || job.cell().is_base());
    const unsigned rotate = bits_work ? 0 : job.bits.begin;

    const auto passes = [&](Buffers buffers) {
        const Cell cell = direct ? job.cell() : job.cell().base();
        const Bits bits = {job.bits.begin - rotate, job.bits.end - rotate};
        with_word(job.keys.size, [&](auto word) {
            if (whole)
                radix_sort<sizeof word>(call, cell, buffers, job.len, bits);
            else
                segmented_sort<sizeof word>(call, cell, buffers, job.segments, bits);
        });
        return buffers.in_other;
    };

    if (direct && job.keys.input != job.keys.output && !job.keys.spare) {
        if (job.segments.has_gaps(job.len)) copy_input(call, job);
        passes(job.input_to_output());
        return;
    }
    if (direct) {
        copy_input(call, job);
    } else {
        recode(call, job, job.keys.output, job.keys.input, rotate, false);
        call.copy(job.values.output, job.values.input, job.len * job.values.size);
    }
    const bool in_spare = ping_pong(call, job, passes);
    if (!direct)
        recode(call, job, job.keys.output, in_spare ? job.keys.spare : job.keys.output, rotate, true);
    if (in_spare && direct) copy_back(call, job, job.keys);
    if (in_spare) copy_back(call, job, job.values);
}

void own_radix(Call& call, Job job) {
    using kernels::DigitPass;
    const size_t chunk =
        divide_up(divide_up(job.len, DigitPass::tile), DigitPass::max_chunks) * DigitPass::tile;
    DigitPass pass = {};
    pass.pieces = job.whole() ? Segments::rows(divide_up(job.len, chunk), chunk, chunk) : job.segments;
    pass.len = job.len;
    pass.chunk_counts = call.take<size_t>(job.whole() ? pass.pieces.count * DigitPass::digits : 0);
    pass.order = Order<uint64_t>::of(job.key_type, job.descending);
    pass.key_size = job.keys.size, pass.value_size = job.values.size;

    copy_input(call, job);
    const bool in_spare = ping_pong(call, job, [&](Buffers b) {
        pass.value_word = kernels::widest_word(pass.value_size, b.values, b.other_values);
        const auto launch = [&](DigitPass::Phase phase) {
            pass.phase = phase;
            call.launch(lesser(pass.pieces.count, max_blocks), pass);
        };
        for (pass.shift = job.bits.begin; pass.shift < job.bits.end; pass.shift += DigitPass::digit_bits) {
            pass.mask = (1u << lesser(job.bits.end - pass.shift, DigitPass::digit_bits)) - 1;
            pass.keys_in = b.keys, pass.keys_out = b.other_keys;
            pass.values_in = b.values, pass.values_out = b.other_values;
            if (job.whole()) launch(DigitPass::Phase::CountChunks);
            launch(job.whole() ? DigitPass::Phase::MoveChunks : DigitPass::Phase::Segments);
            std::swap(b.keys, b.other_keys), std::swap(b.values, b.other_values);
        }
        return b.keys == job.keys.spare;
    });
    if (in_spare) copy_back(call, job, job.keys), copy_back(call, job, job.values);
}

// Sorts an index along with the keys, and then moves each value once.
void sort_by_index(Call& call, Job job) {
    const Column values = job.values;
    const bool in_place = job.keys.input == job.keys.output;
    uint32_t* sorted = call.take<uint32_t>(job.len);
    {
        const Call::Scope scope(call);
        uint32_t* unsorted = in_place ? sorted : call.take<uint32_t>(job.len);
        kernels::number_elements(call, Segments::of(nullptr, job.len), unsorted, 4);
        job.values = Column::of({unsorted, sorted, nullptr}, 4);
        sort(call, job);
    }
    char* gathered = in_place ? call.take(job.len, values.size) : values.output;
    kernels::gather(call, gathered, values.input, values.size, sorted, job.len);
    call.copy(values.output, gathered, job.len * values.size);
}

// The vendors' segmented sorts have 32-bit offsets, so longer data goes in batches of rows.
void sort_in_batches(Call& call, const Job& job) {
    const Segments& all = job.segments;
    const size_t batch = greater<size_t>(segment_limit / all.stride, 1);
    for (size_t row = 0; row < all.count; row += batch) {
        const Call::Scope scope(call);
        Job part = job.part(row * all.stride, lesser((row + batch) * all.stride, job.len));
        part.segments = Segments::rows(lesser(all.count - row, batch), all.longest, all.stride);
        sort(call, part);
    }
}

void sort(Call& call, Job job) {
    if (job.segments.longest <= 1 || job.bits.begin == job.bits.end) return copy_input(call, job);
    if (job.segments.extent < job.len) {
        copy_input(call, job.part(job.segments.extent, job.len));
        job.len = job.segments.extent;
    }
    if (!job.whole() && job.len > segment_limit) return sort_in_batches(call, job);

    const Column& values = job.values;
    const Cell base = job.cell().base();
    const bool is_word = values.size == 0 ||
                         (values.size >= 4 && kernels::widest_word(values.size, values.input, values.output,
                                                                   values.spare) == values.size);
    if (!is_word || !(job.whole() ? has_base_cell(base) : has_segmented_cell(base)))
        return job.keys.spare || job.len > UINT32_MAX ? own_radix(call, job) : sort_by_index(call, job);

    if (job.method == ROCPRIM_SHIM_MERGE && has_merge_cell(base) && job.whole() && job.all_bits() &&
        job.len <= segment_limit && !job.keys.spare)
        return with_word(job.keys.size, [&](auto word) {
            merge_sort<sizeof word>(call, base, job.input_to_output(), uint32_t(job.len), job.key_type,
                                    job.descending);
        });
    vendor_radix(call, job);
}

Job checked_job(const rocprim_shim_sort_options& options) {
    require_built(options.key_type);
    require(options.method <= ROCPRIM_SHIM_MERGE, "unknown sort method");
    const Format key = format_of(options.key_type);
    require(options.begin_bit <= options.end_bit && options.end_bit <= 8 * key.size,
            "the bit range is outside the key");
    require(key.kind != Kind::Float || options.end_bit - options.begin_bit == 8 * key.size,
            "float keys take no bit range");
    return {options.key_type,
            options.method,
            options.descending != 0,
            {options.begin_bit, options.end_bit},
            options.len,
            Segments::of(options.segments, options.len),
            {},
            {}};
}

template <class W>
struct LoadWidened {
    const W* data;
    __device__ uint64_t operator()(size_t i) const { return data[i]; }
};

void argsort(Call& call, const rocprim_shim_sort_options& options, const void* keys, void* indices,
             Type index_type) {
    Job job = checked_job(options);
    require_index_type(index_type);
    require(!job.segments.has_gaps(job.len), "the segments must cover the keys");
    const size_t key_size = format_of(job.key_type).size, index_size = format_of(index_type).size;
    if (job.len == 0) return;
    // Sorting 4-byte indices and converting them is quicker than sorting 8-byte ones.
    const size_t size = job.segments.longest - 1 > UINT32_MAX ? 8 : 4;
    void* sorted = size == index_size ? indices : call.take(job.len, size);
    void* sorted_keys = call.take(job.len, key_size);
    // At such lengths, memory is dearer than a copy of the keys.
    void* unsorted = job.len > segment_limit ? sorted : call.take(job.len, size);
    if (unsorted == sorted) call.copy(sorted_keys, keys, job.len * key_size), keys = sorted_keys;
    kernels::number_elements(call, job.segments, unsorted, size);
    job.keys = Column::of({keys, sorted_keys, nullptr}, key_size);
    job.values = Column::of({unsorted, sorted, nullptr}, size);
    sort(call, job);
    if (size != index_size)
        kernels::map(call, job.len, LoadWidened<uint32_t>{static_cast<uint32_t*>(sorted)},
                     kernels::StoreLow{indices, index_size});
}

}  // namespace

void sort(Call& call, const rocprim_shim_sort_options& options, rocprim_shim_sort_buffers keys,
          rocprim_shim_sort_buffers values, size_t value_size) {
    Job job = checked_job(options);
    if (job.len == 0) return;
    require(value_size == 0 || ((keys.input == keys.output) == (values.input == values.output) &&
                                !keys.spare == !values.spare),
            "keys and values must be sorted in the same form");
    job.keys = Column::of(keys, format_of(job.key_type).size);
    job.values = Column::of(values, value_size);
    sort(call, job);
}

}  // namespace rocprim_shim::sorting

using namespace rocprim_shim;
using namespace rocprim_shim::sorting;

rocprim_shim_status rocprim_shim_sort(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      const rocprim_shim_sort_options* options,
                                      rocprim_shim_sort_buffers keys, rocprim_shim_sort_buffers values,
                                      size_t value_size) {
    return run(queue, scratch, [&](Call& call) { sort(call, *options, keys, values, value_size); });
}

rocprim_shim_status rocprim_shim_argsort(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         const rocprim_shim_sort_options* options, const void* keys,
                                         void* indices, rocprim_shim_type index_type) {
    return run(queue, scratch, [&](Call& call) { argsort(call, *options, keys, indices, index_type); });
}
