/* A stand-in for each function of the HIP runtime that AMD's half calls. A stand-in jumps to the address in its slot,
 * which hip_runtime.c fills once it has loaded the runtime. A jump passes on any arguments, so this file needs no
 * signatures.
 *
 * The build lists the functions in SHIM_HIP_IMPORTS, and has renamed each call of `hipX` to `rocprim_late_hipX`. */
#ifndef __x86_64__
#error "the rocm feature needs an x86-64 CPU"
#endif

/* An array of hip_runtime.c's `Import`, which ends with a null name. */
    .data
    .balign 8
    .globl rocprim_late_imports
    .hidden rocprim_late_imports
rocprim_late_imports:

.irp function, SHIM_HIP_IMPORTS
    .section .rodata
.Lname_\function:
    .asciz "\function"

    .data
    .quad .Lname_\function
.Lslot_\function:
    .quad 0

    .text
    .globl rocprim_late_\function
    .hidden rocprim_late_\function
    .type rocprim_late_\function, @function
rocprim_late_\function:
    jmp *.Lslot_\function(%rip)
.endr

    .data
    .quad 0, 0

    .section .note.GNU-stack, "", @progbits
