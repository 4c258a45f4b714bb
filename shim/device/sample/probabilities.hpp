// Computes: each token's chance of being drawn.
// Method: the filters keep a prefix of a row's sorted order. The sampler's kernels have found the last token
//   of that prefix, and the prefix's weight. A `ForEach` over the logits compares each token with that last
//   token.
// Shared memory and barriers: none.
#pragma once
#include "device/sample/survey.hpp"

namespace rocprim_shim::sampling {

template <class T>
struct WriteProbability {
    const T* logits;
    Segments rows;
    const uint32_t* last_tokens;
    const KeptTokens* kept;
    float* probabilities;
    // The last row that this thread saw. The next search starts there.
    size_t row = 0;

    __device__ void operator()(size_t i) { probabilities[i] = probability_at(i); }

    __device__ float probability_at(size_t i) {
        const float logit = float(logits[i]);
        row = rows.seek(i, row);
        if (row == rows.count || i < rows.begin(row) || last_tokens[row] == no_token) return 0;
        const size_t begin = rows.begin(row);
        const Scale scale = kept[row].scale;
        const float distance = scale.distance(logit);
        const Token last = {last_tokens[row], float(logits[begin + last_tokens[row]])};
        const bool is_kept = distance < scale.limit && Token{uint32_t(i - begin), logit}.key() <= last.key();
        return is_kept ? float(scale.weight(uint32_t(distance))) / float(kept[row].weight) : 0;
    }
};

}  // namespace rocprim_shim::sampling
