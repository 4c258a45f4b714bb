// Stands in for the one macro of TVM's that FlashInfer's cluster top-k uses.
#pragma once
#include <iostream>

#define TVM_FFI_ICHECK(condition) \
    if (!(condition)) std::cerr
