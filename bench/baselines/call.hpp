// The arguments of every baseline. src/gpu/baseline.rs has the same struct.
#pragma once
#include <cstddef>
#include <cstdint>
#include <cstring>

struct Call {
    // Null asks for `temp_bytes`.
    void* temp;
    size_t temp_bytes;
    void* stream;
    // The Rust name of the keys' type.
    const char* type;
    size_t len;
    const void* input;
    // Values, flags or offsets; null where there are none.
    const void* second_input;
    const int* offsets;
    size_t segments;
    // For a top-k, of rows.
    size_t k;
    void* output;
    void* second_output;
    void* count_output;
    // Which of its settings to use, for a peer that leaves them to its caller. They count from 0.
    size_t variant;
    // For a sort of a whole array.
    bool descending;
};

// What a baseline returns for a type or a shape that it lacks.
constexpr int no_such_type = -1;

// Calls `f` with a value of the type that the call names. `Half` and `BFloat` are the vendor's.
template <class Half, class BFloat, class F>
int with_common_type(const Call& call, F f) {
    const auto is = [&](const char* name) { return std::strcmp(call.type, name) == 0; };
    return is("u32")    ? int(f(uint32_t{}))
           : is("i32")  ? int(f(int32_t{}))
           : is("f32")  ? int(f(float{}))
           : is("u64")  ? int(f(uint64_t{}))
           : is("i64")  ? int(f(int64_t{}))
           : is("f64")  ? int(f(double{}))
           : is("f16")  ? int(f(Half{}))
           : is("bf16") ? int(f(BFloat{}))
                        : no_such_type;
}

template <class F>
int with_32_bit_type(const Call& call, F f) {
    return std::strcmp(call.type, "u32") == 0   ? int(f(uint32_t{}))
           : std::strcmp(call.type, "f32") == 0 ? int(f(float{}))
                                                : no_such_type;
}

// The types of a top-k.
template <class BFloat, class F>
int with_logit_type(const Call& call, F f) {
    return std::strcmp(call.type, "f32") == 0    ? int(f(float{}))
           : std::strcmp(call.type, "bf16") == 0 ? int(f(BFloat{}))
                                                 : no_such_type;
}

// The call's buffers, typed.
template <class T>
struct Typed {
    const T* in;
    T* out;
    const uint32_t* values_in;
    uint32_t* values_out;
    explicit Typed(const Call& c)
        : in(static_cast<const T*>(c.input)),
          out(static_cast<T*>(c.output)),
          values_in(static_cast<const uint32_t*>(c.second_input)),
          values_out(static_cast<uint32_t*>(c.second_output)) {}
};

struct Less {
    template <class T>
    __host__ __device__ bool operator()(const T& a, const T& b) const {
        return a < b;
    }
};

struct Greater {
    template <class T>
    __host__ __device__ bool operator()(const T& a, const T& b) const {
        return b < a;
    }
};
