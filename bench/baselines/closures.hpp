// The functors of the group `closures`, as a C++ programmer would write them. src/gpu/closures.rs has their
// twins.
#pragma once
#include <iterator>

#include "call.hpp"

struct IsPositive {
    __host__ __device__ bool operator()(float x) const { return x > 0; }
};

// h -> factor * h + term
struct alignas(8) Step {
    float factor;
    float term;
};

struct ComposeSteps {
    __host__ __device__ Step operator()(const Step& p, const Step& q) const {
        return {p.factor * q.factor, p.term * q.factor + q.term};
    }
};

// A factor of 0 starts each row anew, so a scan of the whole serves for rows too.
struct LoadStep {
    const float* factors;
    const float* terms;
    // The length of a row is a power of two, and this is one less.
    unsigned row_mask;

    explicit LoadStep(const Call& c)
        : factors(static_cast<const float*>(c.input)),
          terms(static_cast<const float*>(c.second_input)),
          row_mask(unsigned(c.len / c.segments - 1)) {}

    __host__ __device__ Step operator()(unsigned i) const {
        const float factor = factors[i];
        return {(i & row_mask) == 0 ? 0 : factor, terms[i]};
    }
};

// An output iterator that keeps only the term of each step.
struct StoreTerm {
    struct Place {
        float* term;
        __host__ __device__ void operator=(const Step& step) const { *term = step.term; }
    };
    using iterator_category = std::random_access_iterator_tag;
    using value_type = Step;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Place;
    float* terms;

    __host__ __device__ Place operator*() const { return {terms}; }
    __host__ __device__ Place operator[](difference_type i) const { return {terms + i}; }
    __host__ __device__ StoreTerm operator+(difference_type i) const { return {terms + i}; }
};

struct alignas(16) Record {
    uint32_t group;
    float score;
    uint64_t payload;
};

// By group, and then from the greatest score.
struct RecordGoesBefore {
    __host__ __device__ bool operator()(const Record& a, const Record& b) const {
        return a.group < b.group || (a.group == b.group && a.score > b.score);
    }
};
