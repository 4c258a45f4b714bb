// Sorts 16-bit keys with no values: counts each of the 65,536 patterns, and writes the counts out again.
// A float's two zeros tie, so where both occur their signs are carried over in order.
#include "job.hpp"
#include "kernels/group_search.hpp"
#include "kernels/launch.hpp"
#include "kernels/vectors.hpp"
#include "src/algorithms.hpp"

namespace rocprim_shim::sorting {
namespace {

using namespace kernels;
using Keys = Vectors<uint16_t>;

constexpr unsigned patterns = 1 << 16;
// A block counts a round of keys between looks at its counters.
constexpr unsigned round_len = 1 << 15, round_vectors = round_len / Keys::width;

struct Tally {
    Order<uint32_t> order;
    // A count for each code, and then of the zeros in each round. After the counting they are running sums.
    uint32_t* counts;
    // The high byte of each zero, in the order of the input.
    uint8_t* signs;

    // The zeros have this code and the next.
    static constexpr unsigned zero = patterns / 2 - 1;
    __device__ bool has_both_zeros() const {
        return order.sign && counts[zero - 1] != counts[zero] && counts[zero] != counts[zero + 1];
    }
};

// 64 KiB hold 16-bit counters for half the patterns, so even blocks count even keys and odd blocks odd ones.
// A word has the counters of a key and of the same with its top bit set. A counter is passed on once it
// reaches 2^15, so no round can overflow it.
struct Count : Shape<3, 512, 1 << 16> {
    // As many as an H100 holds at once.
    static constexpr size_t most_blocks = 396;
    static constexpr unsigned batch = 4;

    Tally tally;
    Keys keys;
    uint32_t rounds;

    __device__ static void count(uint32_t* words, uint32_t key, uint32_t times) {
        if (key % 2 == blockIdx.x % 2)
            atomicAdd(&words[key % 0x8000 / 2], key < 0x8000 ? times : times << 16);
    }

    __device__ void pass_on(uint32_t word, uint32_t counters) const {
        const uint32_t key = word * 2 + blockIdx.x % 2, low = counters & 0xFFFF, high = counters >> 16;
        if (low) atomicAdd(&tally.counts[tally.order.encode(key)], low);
        if (high) atomicAdd(&tally.counts[tally.order.encode(key | 0x8000)], high);
    }

    __device__ void operator()() const {
        constexpr unsigned quad_count = large_shared_bytes / 16;
        SHIM_LARGE_SHARED(Vector<uint32_t>, quads, quad_count);
        uint32_t* const words = reinterpret_cast<uint32_t*>(quads);
        for (unsigned q = threadIdx.x; q < quad_count; q += threads) quads[q] = {};
        for (uint32_t round = blockIdx.x / 2; round < rounds; round += gridDim.x / 2) {
            __syncthreads();
            for (unsigned v = threadIdx.x; v < round_vectors; v += batch * threads) {
                Vector<uint16_t> loaded[batch];
                keys.load(loaded, size_t(round) * round_vectors + v, threads, uint16_t(~blockIdx.x));
#pragma unroll
                for (const Vector<uint16_t>& vector : loaded) {
                    // Atomics on one word take turns, which long runs of a key would feel.
                    if (vector == Vector<uint16_t>::filled(vector[0])) {
                        count(words, vector[0], Keys::width);
                        continue;
                    }
#pragma unroll
                    for (unsigned j = 0; j < Keys::width; ++j) count(words, vector[j], 1);
                }
            }
            __syncthreads();
            if (threadIdx.x == 0 && blockIdx.x % 2 == 0) {
                const uint32_t zeros = quads[0][0];
                tally.counts[patterns + round] = (zeros & 0xFFFF) + (zeros >> 16);
                pass_on(0, zeros), quads[0].low -= zeros;
            }
            for (unsigned q = threadIdx.x; q < quad_count; q += threads) {
                const Vector<uint32_t> quad = quads[q];
                if (!((quad.low | quad.high) & 0x8000800080008000)) continue;
                for (unsigned j = 0; j < 4; ++j) pass_on(4 * q + j, quad[j]);
                quads[q] = {};
            }
        }
        __syncthreads();
        for (unsigned word = threadIdx.x; word < 4 * quad_count; word += threads) pass_on(word, words[word]);
    }
};

// A block for each round. Most rounds have no zero, and are not read again.
struct NoteSigns {
    Tally tally;
    Keys keys;

    __device__ void operator()() const {
        const uint32_t* before = tally.counts + patterns - 1;
        if (!tally.has_both_zeros() || before[blockIdx.x] == before[blockIdx.x + 1]) return;
        uint32_t running = before[blockIdx.x] - before[0];
        for (unsigned v = threadIdx.x; v < round_vectors; v += block_threads) {
            const Vector<uint16_t> vector = keys.load(size_t(blockIdx.x) * round_vectors + v, 1);
            uint32_t zeros = 0;
#pragma unroll
            for (unsigned j = 0; j < Keys::width; ++j) zeros += vector[j] % 0x8000 == 0;
            uint32_t at = block_exclusive_scan(zeros, running, Add{});
#pragma unroll
            for (unsigned j = 0; j < Keys::width; ++j)
                if (vector[j] % 0x8000 == 0) tally.signs[at++] = uint8_t(vector[j] >> 8);
        }
    }
};

struct WriteOut {
    static constexpr unsigned tile = 16 * block_threads;

    Tally tally;
    Keys keys;

    // The code of output `i`, which is not before `code`. Most are in that or the next few.
    __device__ uint32_t code_of(uint32_t i, uint32_t code) const {
        for (unsigned step = 0; step < 4; ++step, ++code)
            if (tally.counts[code] > i) return code;
        return uint32_t(
            Segments{{patterns, nullptr, tally.counts, 0, 0, 0, 0}}.first_reaching(i + size_t(1), code));
    }

    __device__ void operator()() const {
        const bool both_zeros = tally.has_both_zeros();
        const auto has_sign_noted = [&](uint32_t code) { return both_zeros && code - Tally::zero < 2; };
        const auto output_at = [&](size_t v) {
            return uint32_t(lesser(greater(v * Keys::width, keys.begin), keys.end) - keys.begin);
        };
        const size_t start = size_t(blockIdx.x) * tile, end = lesser(start + tile, keys.count());
        uint32_t code = group_first_reaching(tally.counts, patterns, output_at(start) + size_t(1));
        for (size_t v = start + threadIdx.x; v < end; v += block_threads) {
            const uint32_t first = output_at(v), last = output_at(v + 1);
            code = code_of(first, code);
            if (last - first == Keys::width && tally.counts[code] >= last && !has_sign_noted(code)) {
                keys.vector(v) = Vector<uint16_t>::filled(uint16_t(tally.order.decode(code)));
                continue;
            }
            for (uint32_t i = first; i < last; ++i) {
                code = code_of(i, code);
                keys.aligned[i + keys.begin] =
                    uint16_t(has_sign_noted(code) ? tally.signs[i - tally.counts[Tally::zero - 1]] << 8
                                                  : tally.order.decode(code));
            }
        }
    }
};

}  // namespace

bool sort_by_counting(Call& call, const Job& job) {
    if (job.keys.size != 2 || job.values.size || !job.whole() || !job.all_bits() || job.len > UINT32_MAX)
        return false;
    const Keys input = Keys::of(job.keys.input, job.len), output = Keys::of(job.keys.output, job.len);
    // The scratch does not depend on the alignment.
    const size_t rounds = divide_up(job.len + Keys::width, round_len);
    Tally tally = {Order<uint32_t>::of(job.key_type, job.descending), call.take<uint32_t>(patterns + rounds),
                   reinterpret_cast<uint8_t*>(job.keys.spare)};
    if (tally.order.sign && !tally.signs) tally.signs = call.take<uint8_t>(job.len);

    call.set(tally.counts, 0, patterns * sizeof(uint32_t));
    launch(call, lesser(2 * rounds, Count::most_blocks), Count{{}, tally, input, uint32_t(rounds)});
    sum_counts(call, tally.counts, patterns + rounds);
    if (tally.order.sign) call.launch(rounds, NoteSigns{tally, input});
    call.launch(divide_up(output.count(), WriteOut::tile), WriteOut{tally, output});
    return true;
}

}  // namespace rocprim_shim::sorting
