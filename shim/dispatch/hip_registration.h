/* The registration of AMD's half with the HIP runtime, which is put off until the runtime has been loaded. */
#pragma once
#include <stdbool.h>

/* Makes the calls that the half's constructors asked for. The runtime's symbols must be global by now. */
void rocprim_late_register_kernels(void);

/* Whether the process's exit has reached the runtime. The runtime was loaded after the user's exit handlers
 * and global objects were set up, so it is torn down before they run. */
bool rocprim_late_is_runtime_gone(void);
