// Plain rocPRIM calls, each compared with the C++ library's answer.
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_reduce.hpp>
#include <rocprim/device/device_scan.hpp>
#include <rocprim/device/device_select.hpp>

#include "support.hpp"

namespace {

std::vector<uint32_t> random_words(size_t len) {
    std::vector<uint32_t> words(len);
    std::generate(words.begin(), words.end(), std::mt19937(len));
    return words;
}

// Makes the call twice, as rocPRIM asks: to size its scratch, and then with it.
template <class Call>
void run(Call call) {
    size_t bytes = 0;
    check(call(nullptr, bytes));
    const Buffer<char> scratch(bytes);
    check(call(scratch.data(), bytes));
}

void scan(size_t len) {
    std::vector<uint32_t> words = random_words(len);
    const Buffer<uint32_t> in(words);
    const Buffer<uint32_t> out(len);
    run([&](void* scratch, size_t& bytes) {
        return rocprim::inclusive_scan(scratch, bytes, in.data(), out.data(), len);
    });
    std::partial_sum(words.begin(), words.end(), words.begin());
    require(out.to_host() == words, "the scan");
}

// The sum is of whole numbers below 2^53, so its order does not matter.
void reduce(size_t len) {
    const std::vector<uint32_t> words = random_words(len);
    const Buffer<double> in({words.begin(), words.end()});
    const Buffer<double> out(1);
    run([&](void* scratch, size_t& bytes) {
        return rocprim::reduce(scratch, bytes, in.data(), out.data(), len);
    });
    require(out.to_host()[0] == std::accumulate(words.begin(), words.end(), 0.0), "the sum");
}

void select(size_t len) {
    const auto is_kept = [](uint32_t word) { return word % 3 == 0; };
    const std::vector<uint32_t> words = random_words(len);
    const Buffer<uint32_t> in(words);
    const Buffer<uint32_t> out(len);
    const Buffer<uint32_t> count(1);
    run([&](void* scratch, size_t& bytes) {
        return rocprim::select(scratch, bytes, in.data(), out.data(), count.data(), len, is_kept);
    });
    std::vector<uint32_t> kept = out.to_host();
    kept.resize(count.to_host()[0]);
    std::vector<uint32_t> expected;
    std::copy_if(words.begin(), words.end(), std::back_inserter(expected), is_kept);
    require(kept == expected, "the selection");
}

// The keys have many ties, so the order of the indices shows that the sort is stable.
void sort(size_t len) {
    const std::vector<uint32_t> words = random_words(len);
    const std::vector<int16_t> keys(words.begin(), words.end());
    std::vector<uint32_t> order(len);
    std::iota(order.begin(), order.end(), 0);
    const Buffer<int16_t> keys_in(keys);
    const Buffer<int16_t> keys_out(len);
    const Buffer<uint32_t> order_in(order);
    const Buffer<uint32_t> order_out(len);
    run([&](void* scratch, size_t& bytes) {
        return rocprim::radix_sort_pairs(scratch, bytes, keys_in.data(), keys_out.data(), order_in.data(),
                                         order_out.data(), len);
    });
    std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return keys[a] < keys[b]; });
    require(order_out.to_host() == order, "the sort's values");
    std::vector<int16_t> sorted = keys;
    std::sort(sorted.begin(), sorted.end());
    require(keys_out.to_host() == sorted, "the sort's keys");
}

}  // namespace

int main() {
    // rocPRIM sorts these in one block, by merging, and by passes over the digits.
    for (const size_t len : {1, 1000, 50'001, 1'100'000}) {
        scan(len);
        reduce(len);
        select(len);
        sort(len);
    }
    std::puts("right");
}
