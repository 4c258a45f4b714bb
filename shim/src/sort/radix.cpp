// Radix sorts: the vendor's, through whichever of its cells serves, and a slower one of ours for the rest.
#include "job.hpp"
#include "kernels/digit_sort.hpp"
#include "src/algorithms.hpp"
#include "thresholds.hpp"

namespace rocprim_shim::sorting {
namespace {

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

}  // namespace

void vendor_radix(Call& call, Job job) {
    const bool whole = job.whole();
    if (!whole && vendor::segmented_sort_may_wait) {
        // The scratch is enough for either, so that its size can be asked for outside a capture.
        const Call::Scope scope(call);
        if (call.rehearsal())
            sort_by_network(call, job);
        else if (is_capturing(call.stream()))
            return require(sort_by_network(call, job), "under graph capture, segments need their plan");
    }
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
        if (job.segments.has_gaps(job.len)) job.copy_input(call);
        passes(job.input_to_output());
        return;
    }
    if (direct) {
        job.copy_input(call);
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

    job.copy_input(call);
    const bool in_spare = ping_pong(call, job, [&](Buffers b) {
        const auto launch = [&](DigitPass::Phase phase) {
            pass.phase = phase;
            call.launch(lesser(pass.pieces.count, max_blocks), pass);
        };
        for (pass.shift = job.bits.begin; pass.shift < job.bits.end; pass.shift += DigitPass::digit_bits) {
            pass.mask = (1u << lesser(job.bits.end - pass.shift, DigitPass::digit_bits)) - 1;
            pass.key = {b.keys, job.keys.size}, pass.store_key = {b.other_keys, job.keys.size};
            pass.move_value = kernels::Mover::of({b.values, b.other_values, job.values.size});
            if (job.whole()) launch(DigitPass::Phase::CountChunks);
            launch(job.whole() ? DigitPass::Phase::MoveChunks : DigitPass::Phase::Segments);
            std::swap(b.keys, b.other_keys), std::swap(b.values, b.other_values);
        }
        return b.keys == job.keys.spare;
    });
    if (in_spare) copy_back(call, job, job.keys), copy_back(call, job, job.values);
}

}  // namespace rocprim_shim::sorting
