// Enough for rocPRIM's texture_cache_iterator to parse; textures are not emulated.
#pragma once
#include <cstddef>
using hipTextureObject_t = struct ihipTexture_t*;
enum { hipResourceTypeLinear, hipReadModeElementType };
struct hipChannelFormatDesc {};
struct hipTextureDesc {
    int readMode;
};
struct hipResourceDesc {
    int resType;
    struct {
        struct {
            void* devPtr;
            hipChannelFormatDesc desc;
            size_t sizeInBytes;
        } linear;
    } res;
};
template <class T>
hipChannelFormatDesc hipCreateChannelDesc();
hipError_t hipCreateTextureObject(hipTextureObject_t*, const hipResourceDesc*, const hipTextureDesc*,
                                  const void*);
hipError_t hipDestroyTextureObject(hipTextureObject_t);
template <class T>
void tex1Dfetch(T*, hipTextureObject_t, int);
