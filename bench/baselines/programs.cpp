// Plain kernels for the programs of src/programs/, by the same methods, with a thread for each item. They
// check no index. The build forbids fused multiply-adds here, so that their results are those of Rust.
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
using Stream = hipStream_t;
#else
using Stream = cudaStream_t;
#endif

#include <cstdint>

namespace programs {

constexpr unsigned threads = 256;

// As in src/gpu/programs.rs.
struct Arguments {
    const void* inputs[4];
    void* output;
    uint32_t len;
    uint32_t number;
    float real;

    template <class T>
    __device__ const T* in(unsigned which) const {
        return static_cast<const T*>(inputs[which]);
    }
};

struct Point {
    float x, y, z;
};

struct Box {
    Point low, high;
};

__device__ int cell_along(float coordinate, uint32_t side) {
    return min(int(coordinate * side), int(side) - 1);
}

__device__ uint32_t cell_key(const Arguments& a, uint32_t i) {
    const Point p = a.in<Point>(0)[i];
    return (cell_along(p.z, a.number) * a.number + cell_along(p.y, a.number)) * a.number +
           cell_along(p.x, a.number);
}

__device__ Point gathered_point(const Arguments& a, uint32_t i) {
    return a.in<Point>(0)[a.in<uint32_t>(1)[i]];
}

__device__ uint32_t count_below(const uint32_t* keys, uint32_t len, uint32_t needle) {
    uint32_t low = 0, high = len;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (keys[middle] < needle)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

__device__ uint32_t cell_start(const Arguments& a, uint32_t cell) {
    return count_below(a.in<uint32_t>(0), a.number, cell);
}

__device__ uint32_t binary_search(const Arguments& a, uint32_t i) {
    return count_below(a.in<uint32_t>(0), a.len, a.in<uint32_t>(1)[i]);
}

__device__ uint32_t neighbours(const Arguments& a, uint32_t i) {
    const Point* points = a.in<Point>(0);
    const uint32_t* starts = a.in<uint32_t>(1);
    const Point p = points[i];
    const int side = a.number, x = cell_along(p.x, side), y = cell_along(p.y, side),
              z = cell_along(p.z, side);
    uint32_t count = 0;
    for (int layer = max(z - 1, 0); layer < min(z + 2, side); ++layer) {
        for (int line = max(y - 1, 0); line < min(y + 2, side); ++line) {
            const int row = (layer * side + line) * side;
            const uint32_t end = starts[row + min(x + 2, side)];
            for (uint32_t j = starts[row + max(x - 1, 0)]; j < end; ++j) {
                const float dx = points[j].x - p.x, dy = points[j].y - p.y, dz = points[j].z - p.z;
                if (dx * dx + dy * dy + dz * dz < a.real) ++count;
            }
        }
    }
    return count;
}

__device__ uint32_t spread_bits(float coordinate) {
    uint32_t x = uint32_t(coordinate * 1024.0f) & 0x3FF;
    x = (x | x << 16) & 0x030000FF;
    x = (x | x << 8) & 0x0300F00F;
    x = (x | x << 4) & 0x030C30C3;
    return (x | x << 2) & 0x09249249;
}

__device__ uint32_t morton_code(const Arguments& a, uint32_t i) {
    const Point p = a.in<Point>(0)[i];
    return spread_bits(p.x) | spread_bits(p.y) << 1 | spread_bits(p.z) << 2;
}

__device__ uint2 children(const Arguments& a, uint32_t node) {
    const uint32_t* codes = a.in<uint32_t>(0);
    const int i = node, last = a.len;
    const uint32_t own = codes[i];
    const auto common = [&](int j) {
        if (j < 0 || j > last) return -1;
        return codes[j] == own ? 32 + int(__clz(i ^ j)) : int(__clz(codes[j] ^ own));
    };
    const int direction = common(i + 1) > common(i - 1) ? 1 : -1;
    const int outside = common(i - direction);
    int reach = 2;
    while (common(i + reach * direction) > outside) reach *= 2;
    int len = 0;
    for (int step = reach / 2; step > 0; step /= 2)
        if (common(i + (len + step) * direction) > outside) len += step;
    const int end = i + len * direction, inside = common(end);
    int offset = 0;
    for (int step = len; step > 1;) {
        step = (step + 1) / 2;
        if (common(i + (offset + step) * direction) > inside) offset += step;
    }
    const int split = i + offset * direction + min(direction, 0);
    return make_uint2(min(i, end) == split ? last + split : split,
                      max(i, end) == split + 1 ? last + split + 1 : split + 1);
}

__device__ uint32_t walk(const Arguments& a, uint32_t i) {
    const Box* boxes = a.in<Box>(0);
    const uint32_t first_leaf = a.len - 1;
    const Point p = boxes[first_leaf + i].low;
    uint32_t stack[64], depth = 1, count = 0;
    stack[0] = 0;
    while (depth > 0) {
        const uint32_t node = stack[--depth];
        const Box box = boxes[node];
        const float dx = fmaxf(fmaxf(box.low.x - p.x, p.x - box.high.x), 0.0f);
        const float dy = fmaxf(fmaxf(box.low.y - p.y, p.y - box.high.y), 0.0f);
        const float dz = fmaxf(fmaxf(box.low.z - p.z, p.z - box.high.z), 0.0f);
        if (dx * dx + dy * dy + dz * dz >= a.real) continue;
        if (node >= first_leaf) {
            ++count;
        } else {
            const uint2 below = a.in<uint2>(1)[node];
            stack[depth++] = below.x;
            stack[depth++] = below.y;
        }
    }
    return count;
}

__device__ uint32_t mandelbrot(const Arguments& a, uint32_t i) {
    const float cx = float(i % a.number) * a.real - 2.0f, cy = float(i / a.number) * a.real - 1.25f;
    float x = 0, y = 0;
    uint32_t count = 0;
    while (count < 256 && x * x + y * y <= 4.0f) {
        const float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
        ++count;
    }
    return count;
}

__device__ float row_product(const Arguments& a, uint32_t row) {
    float sum = 0;
    for (uint32_t j = a.in<uint32_t>(0)[row]; j < a.in<uint32_t>(0)[row + 1]; ++j)
        sum += a.in<float>(2)[j] * a.in<float>(3)[a.in<uint32_t>(1)[j]];
    return sum;
}

template <auto Function>
__global__ void map(Arguments a) {
    const uint32_t i = blockIdx.x * threads + threadIdx.x;
    if (i < a.len) static_cast<decltype(Function(a, i))*>(a.output)[i] = Function(a, i);
}

__global__ void visit_neighbours(const uint32_t* __restrict__ starts, const uint32_t* __restrict__ columns,
                                 const uint32_t* __restrict__ frontier, const uint32_t* __restrict__ levels,
                                 uint32_t* __restrict__ next_levels, uint32_t len) {
    const uint32_t i = blockIdx.x * threads + threadIdx.x;
    if (i >= len) return;
    for (uint32_t j = starts[frontier[i]]; j < starts[frontier[i] + 1]; ++j)
        if (levels[columns[j]] == UINT32_MAX) next_levels[columns[j]] = 1;
}

unsigned blocks_for(const Arguments& a) { return a.len / threads + 1; }

}  // namespace programs

using namespace programs;

#define PROGRAM(name)                                                  \
    extern "C" void program_##name(const Arguments* a, void* stream) { \
        map<name><<<blocks_for(*a), threads, 0, Stream(stream)>>>(*a); \
    }

PROGRAM(cell_key)
PROGRAM(gathered_point)
PROGRAM(cell_start)
PROGRAM(neighbours)
PROGRAM(morton_code)
PROGRAM(children)
PROGRAM(walk)
PROGRAM(mandelbrot)
PROGRAM(binary_search)
PROGRAM(row_product)

extern "C" void program_visit_neighbours(const Arguments* a, void* stream) {
    const auto in = [&](unsigned which) { return static_cast<const uint32_t*>(a->inputs[which]); };
    visit_neighbours<<<blocks_for(*a), threads, 0, Stream(stream)>>>(
        in(0), in(1), in(2), in(3), static_cast<uint32_t*>(a->output), a->len);
}
