name: Report from a card
description: Tell us how the crate runs on your GPU, or what went wrong there.
body:
  - type: textarea
    id: doctor
    attributes:
      label: The doctor's report
      description: |
        In a checkout of the crate, run this, and paste the report that it prints at the end. On an NVIDIA card, the feature is `cuda`.

        ```sh
        cargo run --release --features rocm --example doctor
        ```

        If it crashes or hangs, paste the lines that it printed until then.
      render: text
    validations:
      required: true
  - type: input
    id: system
    attributes:
      label: System
      description: Your distribution, its kernel's version, and how you installed ROCm or CUDA.
    validations:
      required: true
  - type: textarea
    id: problem
    attributes:
      label: What went wrong, if anything
      description: What you called, what you expected, and what you got. Say whether other processes used the GPU.
