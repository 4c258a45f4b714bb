// The few vector types and operations that rocPRIM uses. They are aligned only like
// their elements, because x86 faults on a misaligned 16-byte load.
#pragma once
template <class T, unsigned N>
struct HIP_vector_type;
template <class T>
struct HIP_vector_type<T, 1> {
    T x;
};
template <class T>
struct HIP_vector_type<T, 2> {
    T x, y;
    friend HIP_vector_type operator+(HIP_vector_type a, HIP_vector_type b) {
        return {T(a.x + b.x), T(a.y + b.y)};
    }
};
template <class T>
struct HIP_vector_type<T, 4> {
    T x, y, z, w;
};

#define SIMT_VECTORS(name, T)              \
    using name##2 = HIP_vector_type<T, 2>; \
    using name##4 = HIP_vector_type<T, 4>
SIMT_VECTORS(char, char);
SIMT_VECTORS(uchar, unsigned char);
SIMT_VECTORS(short, short);
SIMT_VECTORS(ushort, unsigned short);
SIMT_VECTORS(int, int);
SIMT_VECTORS(uint, unsigned);
SIMT_VECTORS(longlong, long long);
SIMT_VECTORS(ulonglong, unsigned long long);
SIMT_VECTORS(float, float);
SIMT_VECTORS(double, double);
#undef SIMT_VECTORS
