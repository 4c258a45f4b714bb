// Computes: the token that each row's draw picks, for very many rows of a few tokens.
// Method: a `ForEach` over the rows. A lane goes through its row in sorted order, as a selection sort does,
//   until it reaches a target.
// Shared memory and barriers: none.
#pragma once
#include "device/sample/short_row.hpp"

namespace rocprim_shim::sampling {

template <class T>
struct SearchByLane {
    ShortRow<T> row;

    __device__ Stretch find(Target target) const {
        Stretch token = {};
#pragma unroll 1
        for (uint64_t first_key = 0; !token.holds(target); first_key = token.name + 1) {
            uint64_t next_key = all_ones<uint64_t>;
            row.template for_each_token<1>([&](Token other) {
                if (other.key() >= first_key) next_key = lesser(next_key, other.key());
            });
            const uint32_t distance = row.distance_of(row.token(uint32_t(next_key)));
            token = {next_key, token.through(),
                     distance == row.too_far ? PackedTally{} : row.tally_at(distance)};
        }
        return token;
    }
};

template <class T>
struct PickByLane {
    Job<T> job;

    __device__ void operator()(size_t number) const {
        pick_in_short_row<1>(job, number,
                             [](const ShortRow<T>& row, const RowTotals&) { return SearchByLane<T>{row}; });
    }
};

}  // namespace rocprim_shim::sampling
